#pragma once

#include <compare>
#include <string>
#include <vector>
#include "xtrain/metrics/document_evaluator.h"

namespace xtrain {

// A treebank indexed by offsets into its text, so that it can be compared with one that is
// segmented differently.
struct FlatTreebank {
  // Bytes of `text`.
  struct Extent {
    size_t begin;
    size_t end;

    auto operator<=>(const Extent&) const = default;
  };

  struct GraphArc {
    int64_t head;  // An index into `words`, or kRoot.
    std::string relation;
  };

  struct Word {
    // Without its subtype.
    std::string_view relation() const {
      return std::string_view(deprel).substr(0, deprel.find(':'));
    }

    Extent extent;  // The extent of its token.
    bool in_multiword;
    int64_t line;
    std::string spelling;  // Its form as it is written, with any spaces.
    std::string form, lemma, upos, xpos, deprel;
    std::string feats;  // The universal ones, sorted.
    int64_t head;       // An index into `words`, kRoot or kNoHead.
    std::vector<int64_t> dependents{};
    // Whether these are annotated, which "_" does not always tell.
    bool has_lemma = false;
    bool has_feats = false;
    bool has_graph = false;  // Whether its sentence has any enhanced arc.
    std::vector<GraphArc> enhanced{};
  };

  // What a report needs of a sentence.
  struct Entry {
    size_t first_word;
    size_t word_count;
    std::string id;  // Empty if it has no `sent_id`.
  };

  static constexpr int64_t kRoot = -1;
  static constexpr int64_t kNoHead = -2;

  // The index of the sentence, and the word, in which an extent begins.
  size_t sentence_at(Extent extent) const;
  const Word& word_at(Extent extent) const;

  Path file;
  std::string text{};  // The tokens, composed, and without any white space.
  std::vector<Extent> sentences{};
  std::vector<Entry> entries{};  // One for each sentence.
  std::vector<Extent> tokens{};
  std::vector<Word> words{};
};

// Reads a CoNLL-U or CoNLL-X document. DEPS is read only on request, since CoNLL-X has something
// else there. Arcs from and to empty nodes are dropped, as the official scorer drops them.
FlatTreebank flatten_treebank(const Document& document, bool with_graphs = false);

}  // namespace xtrain
