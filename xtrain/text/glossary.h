#pragma once

#include <map>
#include <string>
#include <vector>

#include "xtrain/base/files.h"

namespace xtrain {

// Terms of the source language, and the translations that they must get.
class Glossary {
 public:
  using Entry = std::pair<std::string, std::string>;
  // Any one of them will do. They are in NFC.
  using Translations = std::vector<std::string>;

  Glossary() = default;
  // Throws an InputError for an entry that lacks a side.
  explicit Glossary(std::span<const Entry> entries);
  // From the first two columns of a table, or the two that the name gives, as in
  // "terms.xlsx#fr,bm".
  static Glossary read(const Path& table);

  bool empty() const { return terms_.empty(); }
  // What each term in a sentence must become. Terms match whole words, in any case but their own by
  // preference, and a longer term hides those within it.
  std::vector<Translations> terms_in(std::string_view sentence) const;

  bool operator==(const Glossary&) const = default;

 private:
  void add(std::string_view source, std::string_view target);

  std::map<std::string, Translations> terms_;  // By their words, as typed.
  std::map<std::string, Translations> by_lower_case_;
  size_t most_words_ = 0;
};

// Whether the text has the term, and not just as a part of a longer word. Both are in NFC.
bool holds_term(std::string_view text, std::string_view term);

}  // namespace xtrain
