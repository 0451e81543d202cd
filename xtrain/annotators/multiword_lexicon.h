#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>
#include "xtrain/text/folding.h"

namespace xtrain {

// How multiword tokens divide into words: a known token as it most often did, and any other like
// the known ones that end as it does ("Maria's" like "John's") or begin so ("l'eau" like "l'air").
class MultiwordLexicon {
 public:
  // An entry is a token and its words in lower case, with tabs between them.
  static std::string entry(std::string_view token, std::span<const std::string> words,
                           Folding folding = Folding::plain);

  // `entries` come most frequent first. Without folding, as in models of revision 1, only endings
  // count.
  explicit MultiwordLexicon(std::span<const std::string> entries, Folding folding = Folding::plain);

  // Splits a token into words, which keep its apostrophes and accents as typed. A token of which
  // nothing is known stays whole.
  std::vector<std::string> words_of(std::string_view token) const;

 private:
  using Words = std::vector<std::u32string>;
  // The words of the commonest token with some affix, without the stem; and how many tokens have
  // it.
  struct Affix {
    Words words;
    int64_t tokens = 0;
  };

  // Splits a lower-case token. Returns no words if nothing is known of it.
  Words divide(const std::u32string& token) const;
  Words divide_by_affix(const std::u32string& token) const;
  std::u32string unpointed(std::u32string token) const;

  Folding folding_;
  // Marks that tokens have and their words lack, such as the vowel points of Hebrew.
  std::u32string points_;
  std::map<std::u32string, Words> by_token_;
  std::map<std::u32string, Words> by_unpointed_token_;
  // What follows the stem that a token shares with its first word.
  std::map<std::u32string, Affix> by_ending_;
  // What precedes the stem that a token shares with its last word.
  std::map<std::u32string, Affix> by_beginning_;
};

}  // namespace xtrain
