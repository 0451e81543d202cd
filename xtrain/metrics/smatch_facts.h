#pragma once

#include <array>
#include <vector>
#include "xtrain/formats/graph.h"
#include "xtrain/metrics/graph_matching/match_problem.h"

namespace xtrain {

// All but the first are the sub-scores of Damonte, Cohen and Satta (2017).
enum class SmatchScore : uint8_t {
  all,
  concepts,      // The set of a graph's concepts.
  reentrancies,  // The edges into nodes that have several, and the concepts at their ends.
  negation,      // The set of concepts that have a :polarity.
  entities,      // The set of concepts that have a :name.
  unlabelled,    // One role for all edges, each pointing as it was written.
};

constexpr auto names_of(SmatchScore /*unused*/) {
  return std::array{"all", "concepts", "reentrancies", "negation", "entities", "unlabelled"};
}

// What `score` compares, normalised as the Python package `smatch` 1.0.4 does it.
std::vector<Fact> smatch_facts(Graph graph, SmatchScore score);

}  // namespace xtrain
