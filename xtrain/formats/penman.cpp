#include "xtrain/formats/penman.h"

#include <unordered_map>
#include "xtrain/formats/penman_tokens.h"

namespace xtrain {
namespace {

constexpr size_t kPenmanIndent = 6;  // As in the AMR releases.

class PenmanParser {
 public:
  explicit PenmanParser(std::string_view record) : lexer_(record) { advance(); }

  Graph parse(Graphs graphs) {
    if (at(Kind::end) && graphs == Graphs::optional) return std::move(graph_);
    if (!at(Kind::open)) expected("a graph, which begins with '('");
    read_node(1);
    if (at(Kind::close)) fail(token_.line, "unbalanced brackets: this ')' closes nothing");
    if (!at(Kind::end)) expected("nothing after the bracket that closes the graph");
    find_reentrancies();
    return std::move(graph_);
  }

 private:
  using Kind = PenmanToken::Kind;

  size_t read_node(size_t depth) {
    const int64_t line = token_.line;
    if (depth > kMaxGraphDepth) {
      fail(line, fmt::format("nodes are nested past the limit of {}", kMaxGraphDepth));
    }
    advance();
    const size_t node = define_node();
    while (at(Kind::role)) {
      Graph::Edge edge = read_edge(depth);
      graph_.nodes[node].edges.push_back(std::move(edge));
    }
    if (at(Kind::end)) {
      fail(line, fmt::format("unbalanced brackets: '({}' is never closed",
                             graph_.nodes[node].variable.text));
    }
    if (!at(Kind::close)) expected("a role or ')'");
    advance();
    return node;
  }

  size_t define_node() {
    const size_t node = graph_.nodes.size();
    if (!at(Kind::symbol)) expected("a variable");
    if (!nodes_.emplace(token_.text, node).second) {
      fail(token_.line, fmt::format("the variable '{}' is defined twice", token_.text));
    }
    const Graph::Atom variable = read_atom();
    if (!at(Kind::slash)) expected(fmt::format("'/' and the concept of '{}'", variable.text));
    advance();
    if (!at_value()) expected(fmt::format("the concept of '{}'", variable.text));
    graph_.nodes.push_back({variable, read_atom()});
    return node;
  }

  Graph::Edge read_edge(size_t depth) {
    const Graph::Atom role = read_atom();
    if (at(Kind::open)) return {role, Graph::Edge::Kind::nested, {}, read_node(depth + 1)};
    if (!at_value()) expected(fmt::format("the target of {}", role.text));
    return {role, Graph::Edge::Kind::constant, read_atom()};
  }

  Graph::Atom read_atom() {
    Graph::Atom atom{std::string(advance())};
    if (at(Kind::alignment)) atom.alignment = advance();
    return atom;
  }

  // Runs after parsing, because a variable may be used before it is defined.
  void find_reentrancies() {
    for (Graph::Node& node : graph_.nodes) {
      for (Graph::Edge& edge : node.edges) {
        const auto found = nodes_.find(edge.target.text);
        if (found == nodes_.end()) continue;
        edge.kind = Graph::Edge::Kind::reentrant;
        edge.node = found->second;
      }
    }
  }

  // Moves to the next token, and returns the text of the one that was current.
  std::string_view advance() {
    const PenmanToken last = token_;
    for (token_ = lexer_.next(); at(Kind::comment); token_ = lexer_.next()) {
      graph_.comments.emplace_back(token_.text);
    }
    return last.text;
  }

  bool at(Kind kind) const { return token_.kind == kind; }
  bool at_value() const { return at(Kind::symbol) || at(Kind::string); }

  [[noreturn]] void expected(std::string_view what) const {
    if (at(Kind::end)) fail(token_.line, fmt::format("expected {}, got nothing", what));
    if (at(Kind::invalid) && token_.text.starts_with('"')) {
      fail(token_.line, "this line has a string without a closing quote");
    }
    fail(token_.line, fmt::format("expected {}, got '{:.40}'", what, token_.text));
  }

  [[noreturn]] void fail(int64_t line, std::string_view cause) const {
    const std::optional<std::string_view> id = graph_.metadata("id");
    throw RecordError(line, id ? fmt::format("{} (graph {})", cause, *id) : std::string(cause));
  }

  PenmanLexer lexer_;
  PenmanToken token_;
  Graph graph_;
  std::unordered_map<std::string_view, size_t> nodes_;  // By variable.
};

std::string written_atom(const Graph::Atom& atom) { return atom.text + atom.alignment; }

// Continues the last of `lines`.
void write_graph_node(const Graph& graph, const Graph::Node& node, size_t depth,
                      std::vector<std::string>& lines) {
  lines.back() += fmt::format("({} / {}", written_atom(node.variable), written_atom(node.label));
  for (const Graph::Edge& edge : node.edges) {
    lines.push_back(std::string(depth * kPenmanIndent, ' ') + written_atom(edge.role) + ' ');
    if (edge.kind == Graph::Edge::Kind::nested) {
      write_graph_node(graph, graph.nodes[edge.node], depth + 1, lines);
    } else {
      lines.back() += written_atom(edge.target);
    }
  }
  lines.back() += ')';
}

}  // namespace

Graph parse_penman(std::string_view record, Graphs graphs) {
  return PenmanParser(record).parse(graphs);
}

std::vector<std::string> write_penman(const Graph& graph) {
  std::vector<std::string> lines = graph.comments;
  if (graph.nodes.empty()) return lines;
  lines.emplace_back();
  write_graph_node(graph, graph.nodes[0], 1, lines);
  return lines;
}

}  // namespace xtrain
