#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

namespace xtrain {

// How multiword tokens divide into words: a known token as it most often did, and any other like
// the known ones that end as it does ("Maria's" like "John's").
class MultiwordLexicon {
 public:
  // An entry is a token and its words in lower case, with tabs between them.
  static std::string entry(std::string_view token, std::span<const std::string> words);

  // The most frequent first.
  explicit MultiwordLexicon(std::span<const std::string> entries);

  // Just the token if nothing is known of it.
  std::vector<std::string> words_of(std::string_view token) const;

 private:
  using Words = std::vector<std::u32string>;

  std::map<std::u32string, Words> by_token_;
  // What follows the stem that a token shares with its first word.
  std::map<std::u32string, Words> by_ending_;
};

}  // namespace xtrain
