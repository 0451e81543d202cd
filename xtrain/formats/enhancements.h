#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>
#include "xtrain/formats/sentence.h"

// An enhanced graph (https://universaldependencies.org/u/overview/enhanced-syntax.html), seen as
// additions to the basic tree. Nearly every enhanced arc joins two words that are close in the
// tree, and its label repeats a relation or the lemma of a function word.

namespace xtrain {

// A basic tree. Words count from 1, and 0 is the root.
class BasicTree {
 public:
  // Nothing unless every word has a head and a relation. It is a view of the sentence.
  static std::optional<BasicTree> of(const Sentence& sentence);

  int32_t size() const { return static_cast<int32_t>(heads_.size()) - 1; }
  int32_t head(int32_t word) const { return heads_[word]; }
  std::string_view relation(int32_t word) const { return relations_[word]; }
  const std::vector<int32_t>& children(int32_t word) const { return children_[word]; }
  // A field of a word; "_" for the root.
  std::string_view get(int32_t word, std::string_view column) const;

  // An enhanced label with what the tree gives left open: for a word whose relation is obl and
  // whose preposition is "in", "obl:in" becomes "=:{case}".
  std::string pattern_of(int32_t word, std::string_view label) const;
  // The inverse. A part for which the word has nothing is left out.
  std::string label_from(int32_t word, std::string_view pattern) const;

 private:
  explicit BasicTree(const Sentence& sentence) : sentence_(&sentence) {}

  // The word's own function words with this relation, or else those that it shares as a conjunct.
  std::vector<int32_t> markers(int32_t word, std::string_view relation) const;
  std::string spell_markers(const std::vector<int32_t>& words) const;
  std::string filler(int32_t word, std::string_view slot) const;

  const Sentence* sentence_;
  std::vector<int32_t> heads_{0};
  std::vector<std::string_view> relations_{""};
  std::vector<std::vector<int32_t>> children_;
};

// The way through the tree from a word to one that might be its head in the graph.
struct TreePath {
  // Such as "↑nsubj↓xcomp": from a subject up to its verb, and down to the verb's complement.
  std::string steps;
  std::vector<int32_t> words;  // From the dependent to the head.
};

// The paths from `word`, the shortest first. One is followed further only if `may_go_on` says so.
std::vector<TreePath> paths_from(const BasicTree& tree, int32_t word,
                                 const std::function<bool(const TreePath&)>& may_go_on);

// A word's arcs in the graph: its heads with their labels.
using EnhancedHeads = std::vector<std::pair<int32_t, std::string>>;

// Gives basic arcs to words that the root does not reach. `graph[i]` has the heads of word i + 1.
void connect_graph(std::vector<EnhancedHeads>& graph, const BasicTree& tree);
// The value of DEPS.
std::string deps_field(EnhancedHeads heads);

}  // namespace xtrain
