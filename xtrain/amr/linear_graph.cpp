#include "xtrain/amr/linear_graph.h"

#include <algorithm>
#include <unordered_set>
#include "xtrain/base/error.h"
#include "xtrain/base/strings.h"
#include "xtrain/text/unicode.h"

namespace xtrain {
namespace {

void expect_shallow_graph(size_t depth) {
  if (depth <= kMaxGraphDepth) return;
  throw InputError("a linearised graph nests its nodes past the limit of {}", kMaxGraphDepth);
}

// Puts numbered roles such as :op1 and :op2 back in the order in which `node` has them.
void restore_series(std::string_view stem, const Graph::Node& node,
                    std::span<const Graph::Edge*> edges) {
  const auto in_series = [&](const Graph::Edge* edge) {
    const std::string_view role = edge->role.text;
    return role.starts_with(stem) && parse_number<size_t>(role.substr(stem.size()));
  };
  auto place = edges.begin();
  for (const Graph::Edge& edge : node.edges) {
    if (!in_series(&edge)) continue;
    place = std::find_if(place, edges.end(), in_series);
    *place++ = &edge;
  }
}

class Linearizer {
 public:
  Linearizer(const Graph& graph, const SiblingOrder& order)
      : graph_(graph), order_(order), pointers_(graph.nodes.size()) {}

  std::vector<std::string> run() {
    if (!graph_.nodes.empty()) mention(0, 1);
    return std::move(tokens_);
  }

 private:
  void mention(size_t node, size_t depth) {
    if (!pointers_[node].empty()) return tokens_.push_back(pointers_[node]);
    expect_shallow_graph(depth);
    pointers_[node] = pointer_token(defined_++);
    tokens_.insert(tokens_.end(), {"(", pointers_[node]});
    add_value(graph_.nodes[node].label.text);
    for (const Graph::Edge* edge : edges_of(node)) {
      tokens_.push_back(edge->role.text);
      if (edge->kind == Graph::Edge::Kind::constant) {
        add_value(edge->target.text);
      } else {
        mention(edge->node, depth + 1);
      }
    }
    tokens_.emplace_back(")");
  }

  std::vector<const Graph::Edge*> edges_of(size_t node) const {
    std::vector<const Graph::Edge*> edges;
    for (const Graph::Edge& edge : graph_.nodes[node].edges) edges.push_back(&edge);
    order_(node, edges);
    for (const char* stem : {":op", ":snt"}) restore_series(stem, graph_.nodes[node], edges);
    return edges;
  }

  void add_value(const std::string& text) {
    tokens_.push_back(is_pointer(text) ? quote(text) : text);
  }

  const Graph& graph_;
  const SiblingOrder& order_;
  std::vector<std::string> pointers_;  // By node; empty until it is defined.
  size_t defined_ = 0;
  std::vector<std::string> tokens_;
};

// Builds a Graph from its linearisation. The variables are left without names.
class Rebuilder {
 public:
  explicit Rebuilder(std::span<const std::string> tokens) : tokens_(tokens) {}

  Graph run() {
    read_node(1);
    if (at_ < tokens_.size()) expected("nothing more");
    return std::move(graph_);
  }

 private:
  size_t read_node(size_t depth) {
    expect_shallow_graph(depth);
    const size_t node = graph_.nodes.size();
    skip("(");
    skip(pointer_token(node));
    graph_.nodes.push_back({.label = read_value("a concept")});
    while (is_role(peek())) {
      Graph::Edge edge = read_edge(depth);
      graph_.nodes[node].edges.push_back(std::move(edge));
    }
    skip(")");
    return node;
  }

  Graph::Edge read_edge(size_t depth) {
    using enum Graph::Edge::Kind;
    const Graph::Atom role{tokens_[at_++]};
    if (peek() == "(") return {role, nested, {}, read_node(depth + 1)};
    const std::optional<size_t> node = pointer_number(peek());
    if (!node) return {role, constant, read_value("a target")};
    if (*node >= graph_.nodes.size()) expected("a pointer that is defined");
    ++at_;
    return {role, reentrant, {}, *node};
  }

  Graph::Atom read_value(std::string_view what) {
    if (is_pointer(peek()) || !(is_symbol(peek()) || is_quoted(peek()))) expected(what);
    return {tokens_[at_++]};
  }

  void skip(std::string_view token) {
    if (peek() != token) expected(fmt::format("'{}'", token));
    ++at_;
  }

  std::string_view peek() const { return at_ < tokens_.size() ? tokens_[at_] : std::string_view(); }

  [[noreturn]] void expected(std::string_view what) const {
    throw InputError("token {} of a linearised graph: expected {}, got {}", at_ + 1, what,
                     at_ < tokens_.size() ? fmt::format("'{}'", peek()) : "nothing");
  }

  std::span<const std::string> tokens_;
  size_t at_ = 0;
  Graph graph_;
};

char initial_of(std::string_view label) {
  const char first = to_lower(unquote(label))[0];
  return first >= 'a' && first <= 'z' ? first : 'x';
}

void name_variables(Graph& graph) {
  // A constant that is also a variable would be read back as a re-entrancy.
  std::unordered_set<std::string> constants;
  for (const Graph::Node& node : graph.nodes) {
    for (const Graph::Edge& edge : node.edges) constants.insert(edge.target.text);
  }
  std::map<char, size_t> uses;
  for (Graph::Node& node : graph.nodes) {
    const char letter = initial_of(node.label.text);
    do {
      const size_t use = ++uses[letter];
      node.variable.text = letter + (use > 1 ? std::to_string(use) : "");
    } while (constants.contains(node.variable.text));
  }
  for (Graph::Node& node : graph.nodes) {
    for (Graph::Edge& edge : node.edges) {
      if (edge.kind == Graph::Edge::Kind::reentrant) edge.target = graph.nodes[edge.node].variable;
    }
  }
}

}  // namespace

SiblingOrder written_order() {
  return [](size_t /*node*/, std::span<const Graph::Edge*> /*edges*/) {};
}

SiblingOrder shuffled_order(Random random) {
  return [random](size_t node, std::span<const Graph::Edge*> edges) {
    random.fork(node).shuffle(edges);
  };
}

SiblingOrder frequency_order(RoleCounts counts) {
  return [counts = std::move(counts)](size_t /*node*/, std::span<const Graph::Edge*> edges) {
    std::ranges::stable_sort(edges, {}, [&](const Graph::Edge* edge) {
      const auto found = counts.find(edge->role.text);
      return std::pair(found == counts.end() ? 0 : -found->second,
                       std::string_view(edge->role.text));
    });
  };
}

std::vector<std::string> linearize(const Graph& graph, const SiblingOrder& order) {
  return Linearizer(graph, order).run();
}

Graph rebuild(std::span<const std::string> tokens) {
  Graph graph = Rebuilder(tokens).run();
  name_variables(graph);
  return graph;
}

std::string pointer_token(size_t number) { return fmt::format("<{}>", number); }

std::optional<size_t> pointer_number(std::string_view token) {
  if (!token.starts_with('<') || !token.ends_with('>')) return std::nullopt;
  return parse_number<size_t>(token.substr(1, token.size() - 2));
}

bool is_plain_symbol(std::string_view text) {
  // Python ends lines at some of these, and strips others.
  const auto is_unsafe = [](char32_t character) { return character < ' ' || is_space(character); };
  return is_symbol(text) && !is_pointer(text) && find_invalid_utf8(text) == std::string::npos &&
         std::ranges::none_of(to_characters(text), is_unsafe);
}

}  // namespace xtrain
