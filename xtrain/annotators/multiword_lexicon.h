#pragma once

#include <map>
#include <set>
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

  using Words = std::vector<std::u32string>;
  // A token as the entries have it.
  std::u32string key_of(std::string_view token) const;
  bool has(const std::u32string& key) const { return by_token_.contains(key); }
  bool has_but_for_points(const std::u32string& key) const {
    return by_unpointed_token_.contains(unpointed(key));
  }
  bool has_word(const std::u32string& word) const { return words_.contains(word); }
  // Splits a key. Returns no words if nothing is known of it.
  Words divide(const std::u32string& token) const;
  // Gives the words of a token's key the capitals, apostrophes and accents of the token.
  std::vector<std::string> as_typed(std::string_view token, const Words& found) const;
  const std::map<std::u32string, Words>& entries() const { return by_token_; }
  const std::u32string& points() const { return points_; }

 private:
  // The words of the commonest token with some affix, without the stem; and how many tokens have
  // it.
  struct Affix {
    Words words;
    int64_t tokens = 0;
  };

  Words divide_by_affix(const std::u32string& token) const;
  std::u32string unchanted(std::u32string token) const;
  std::u32string unpointed(std::u32string token) const;

  Folding folding_;
  // Marks that tokens have and their words lack, such as the vowel points of Hebrew.
  std::u32string points_;
  std::set<std::u32string> words_;
  std::map<std::u32string, Words> by_token_;
  std::map<std::u32string, Words> by_unpointed_token_;
  // What follows the stem that a token shares with its first word.
  std::map<std::u32string, Affix> by_ending_;
  // What precedes the stem that a token shares with its last word.
  std::map<std::u32string, Affix> by_beginning_;
};

}  // namespace xtrain
