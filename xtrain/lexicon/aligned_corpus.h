#pragma once

#include <string>

#include "xtrain/lexicon/word_aligner.h"

namespace xtrain {

// Words [source_begin, source_end) and [target_begin, target_end), which translate each other.
struct PhraseSpan {
  int source_begin;
  int source_end;
  int target_begin;
  int target_end;

  int source_size() const { return source_end - source_begin; }
  bool operator==(const PhraseSpan&) const = default;
};

// The phrases of up to `longest` source words that no link leaves (Koehn, Och and Marcu, 2003), in
// the order of the source. Each begins and ends in a linked word, and about half of its words or
// more are linked.
std::vector<PhraseSpan> phrases_in(const WordPair& pair, std::span<const WordLink> links,
                                   int longest);

// The text from the first of these words to the last, which are views of one line.
std::string_view text_through(std::span<const std::string_view> words, int begin, int end);

// Pairs of lines in NFC, with their words and the links between them.
class AlignedCorpus {
 public:
  static constexpr size_t kMostPairs = 100'000;
  static constexpr size_t kMostWords = 150;  // Longer pairs are left out.

  AlignedCorpus(std::span<const std::string> sources, std::span<const std::string> targets);
  AlignedCorpus(const AlignedCorpus&) = delete;
  AlignedCorpus& operator=(const AlignedCorpus&) = delete;

  size_t size() const { return words_.size(); }
  const WordPair& words(size_t pair) const { return words_[pair]; }
  std::span<const WordLink> links(size_t pair) const { return links_[pair]; }

 private:
  std::vector<std::string> lines_;
  std::vector<WordPair> words_;
  std::vector<std::vector<WordLink>> links_;
};

}  // namespace xtrain
