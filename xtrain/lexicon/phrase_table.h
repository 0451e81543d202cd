#pragma once

#include <unordered_map>

#include "xtrain/lexicon/aligned_corpus.h"

namespace xtrain {

// One way to translate some words. Its text is empty if they are left out.
struct Rendering {
  std::string text{};
  bool joins_previous = false;  // No space stands before it, as before a comma.
  bool joins_next = false;      // None stands after it, as after an apostrophe.

  auto operator<=>(const Rendering&) const = default;
};

// The translations of words and short phrases that a word-aligned corpus shows.
class PhraseTable {
 public:
  struct Option {
    Rendering rendering;
    int length;  // In source words.
    double probability;
  };

  // The text to keep with a model.
  static std::string learn(const AlignedCorpus& corpus);
  // Throws an InputError if the text is damaged.
  explicit PhraseTable(std::string_view learnt);

  // The ways to go on at `words[place]`, which are views of one line. Longer phrases come first, as
  // far as their counts can be trusted; then the word, words with the same stem, and a copy.
  std::vector<Option> options_at(std::span<const std::string_view> words, int place) const;

 private:
  struct Entry {
    Rendering rendering;
    double count;
  };

  std::unordered_map<std::string, std::vector<Entry>> entries_;
};

}  // namespace xtrain
