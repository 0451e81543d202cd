#include "xtrain/metrics/smatch_facts.h"

#include <set>
#include "xtrain/formats/penman_tokens.h"
#include "xtrain/text/unicode.h"

namespace xtrain {
namespace {

// Normalises a label as the `smatch` package does, which reads a string only up to its first space.
std::string smatch_form(std::string_view text) {
  const std::string plain = to_lower(to_composed(unquote(text)));
  const std::vector<std::string_view> words = split_words(plain);
  if (words.empty()) return "";
  return std::string(words[0].substr(0, words[0].find_last_not_of('_') + 1));
}

// No role holds a space, so labels of different kinds cannot be equal.
Fact fact_of(const Triple& triple) {
  const std::string role = smatch_form(triple.role);
  if (triple.kind == Triple::Kind::relation) return {role, triple.source, triple.target};
  return {role + ' ' + smatch_form(triple.value), triple.source, triple.source};
}

std::vector<Fact> all_facts(const Graph& graph) {
  std::vector<Fact> facts{{"top top", 0, 0}};
  for (const Triple& triple : triples_of(graph)) {
    facts.push_back(fact_of(triple));
  }
  return facts;
}

// Drops inverse attributes, as the `smatch` package does: it turns them round and then loses them.
void remove_inverse_attributes(Graph& graph) {
  for (Graph::Node& node : graph.nodes) {
    std::erase_if(node.edges, [](const Graph::Edge& edge) {
      return edge.kind == Graph::Edge::Kind::constant &&
             (edge.role.text == ":mod" || is_inverse_role(edge.role.text.substr(1)));
    });
  }
}

template <class Rename>
void rename_roles(Graph& graph, const Rename& rename) {
  for (Graph::Node& node : graph.nodes) {
    for (Graph::Edge& edge : node.edges) edge.role.text = rename(edge.role.text);
  }
}

// Here :mod is no inverse, or every modified argument would count as re-entrant.
std::vector<Fact> reentrancy_facts(const Graph& graph) {
  const std::vector<Triple> triples = triples_of(graph);
  std::vector<int> parents(graph.nodes.size());
  for (const Triple& triple : triples) {
    if (triple.kind == Triple::Kind::relation) ++parents[triple.target];
  }
  std::vector<Fact> facts;
  std::set<size_t> ends;
  for (const Triple& triple : triples) {
    if (triple.kind != Triple::Kind::relation || parents[triple.target] < 2) continue;
    facts.push_back(fact_of(triple));
    ends.insert({triple.source, triple.target});
  }
  for (const Triple& triple : triples) {
    if (triple.kind == Triple::Kind::instance && ends.contains(triple.source)) {
      facts.push_back(fact_of(triple));
    }
  }
  return facts;
}

// A set needs no mapping, so its facts are all about one variable.
std::vector<Fact> concepts_with_role(const Graph& graph, std::string_view role) {
  std::set<Fact> facts;
  for (const Triple& triple : triples_of(graph)) {
    if (smatch_form(triple.role) != role) continue;
    facts.insert({smatch_form(graph.nodes[triple.source].label.text), 0, 0});
  }
  return {facts.begin(), facts.end()};
}

}  // namespace

std::vector<Fact> smatch_facts(Graph graph, SmatchScore score) {
  remove_inverse_attributes(graph);
  switch (score) {
    case SmatchScore::concepts:
      return concepts_with_role(graph, "");  // An instance triple has an empty role.
    case SmatchScore::negation:
      return concepts_with_role(graph, "polarity");
    case SmatchScore::entities:
      return concepts_with_role(graph, "name");
    case SmatchScore::reentrancies:
      return reentrancy_facts(graph);
    case SmatchScore::unlabelled:
      rename_roles(graph, [](const std::string& /*role*/) { return ":label"; });
      break;
    case SmatchScore::all:
      rename_roles(graph,
                   [](const std::string& role) { return role == ":mod" ? ":domain-of" : role; });
      break;
  }
  return all_facts(graph);
}

}  // namespace xtrain
