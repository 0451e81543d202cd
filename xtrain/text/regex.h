#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace xtrain {

// A regular expression over UTF-8, in PCRE2's syntax. It never matches an empty text. Threads may
// share it.
class Regex {
 public:
  explicit Regex(std::string_view pattern);
  ~Regex();

  // Finds all matches from the left, without overlap. An invalid byte is matched as a question mark
  // is.
  std::vector<std::string_view> find_all(std::string_view text) const;
  // In `replacement`, $0 is the match and $1 its first group. An invalid byte becomes U+FFFD.
  std::string replace_all(std::string_view text, std::string_view replacement) const;

 private:
  struct Compiled;
  std::unique_ptr<const Compiled> compiled_;
};

// A set in ICU's syntax, such as `[^\p{L}\p{N}]`, as a class of ranges for a Regex. PCRE2's own \p
// may be of another version of Unicode than the rest of the program.
std::string character_class(std::string_view set);

}  // namespace xtrain
