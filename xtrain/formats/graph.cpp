#include "xtrain/formats/graph.h"

#include <algorithm>
#include "xtrain/base/strings.h"

namespace xtrain {
namespace {

// The next "::" that begins a word, unlike that of "std::map".
size_t find_metadata_mark(std::string_view comment, size_t from) {
  for (size_t at = from; (at = comment.find("::", at)) != std::string_view::npos; at += 2) {
    const char before = comment[at - 1];
    if (before == '#' || before == ' ' || before == '\t') return at;
  }
  return std::string_view::npos;
}

}  // namespace

std::optional<std::string_view> find_metadata(std::string_view comment, std::string_view key) {
  for (size_t mark = find_metadata_mark(comment, 1); mark != std::string_view::npos;) {
    const size_t gap = std::min(comment.find_first_of(" \t", mark), comment.size());
    const std::string_view name = comment.substr(mark + 2, gap - mark - 2);
    const bool is_text = name == "snt" || name == "tok";
    mark = is_text ? std::string_view::npos : find_metadata_mark(comment, gap);
    if (name == key) return trim(comment.substr(gap, mark - gap));
  }
  return std::nullopt;
}

std::optional<std::string_view> Graph::metadata(std::string_view key) const {
  for (const std::string& comment : comments) {
    if (const auto value = find_metadata(comment, key)) return value;
  }
  return std::nullopt;
}

void remove_wiki(Graph& graph) {
  for (Graph::Node& node : graph.nodes) {
    std::erase_if(node.edges, [](const Graph::Edge& edge) {
      return edge.role.text == ":wiki" && edge.kind == Graph::Edge::Kind::constant;
    });
  }
}

bool is_inverse_role(std::string_view role) {
  return role.ends_with("-of") && role != "consist-of" && role != "prep-on-behalf-of" &&
         role != "prep-out-of";
}

std::vector<Triple> triples_of(const Graph& graph) {
  std::vector<Triple> triples;
  for (size_t node = 0; node < graph.nodes.size(); ++node) {
    triples.push_back({Triple::Kind::instance, node, "", graph.nodes[node].label.text});
    for (const Graph::Edge& edge : graph.nodes[node].edges) {
      const std::string role = edge.role.text.substr(1);
      if (edge.kind == Graph::Edge::Kind::constant) {
        triples.push_back({Triple::Kind::attribute, node, role, edge.target.text});
      } else if (is_inverse_role(role)) {
        triples.push_back(
            {Triple::Kind::relation, edge.node, role.substr(0, role.rfind('-')), "", node});
      } else {
        triples.push_back({Triple::Kind::relation, node, role, "", edge.node});
      }
    }
  }
  return triples;
}

}  // namespace xtrain
