#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>
#include "xtrain/text/records.h"

namespace xtrain {

constexpr std::string_view kNoValue = "_";

using ColumnNames = std::set<std::string, std::less<>>;

// A sentence as a table, one word to a row. Writing it gives back every line that was read.
struct Sentence {
  using Columns = std::vector<std::string>;
  struct Word {
    std::vector<std::string> fields;
    int64_t line = 0;  // Within its record.
  };
  // A line that is no word: a comment, a multiword token, an empty node.
  struct Aside {
    size_t words_before;
    std::string text;
  };

  size_t size() const { return words.size(); }
  // In a table with a `misc` column, any other name stands for an attribute there: `name=value`.
  std::string_view get(size_t word, std::string_view column) const;
  void set(size_t word, std::string_view column, std::string_view value);
  // A word whose other fields are "_".
  void add_word(std::string_view form);

  // What follows "# key = ", or "# key" at the end of the line.
  std::optional<std::string_view> comment(std::string_view key) const;
  // It names the sentence, if that has an id.
  RecordError error(int64_t line, std::string_view cause) const;
  // Without the blank line that ends it in a file.
  std::vector<std::string> lines() const;

  std::shared_ptr<const Columns> columns;
  std::vector<Word> words{};
  std::vector<Aside> asides{};
  char separator = '\t';
};

// Without white space of any kind at its ends, such as a stray no-break space.
std::string_view trim_label(std::string_view label);

// The value of `name` in "a=1|b=2", or "_".
std::string_view find_attribute(std::string_view attributes, std::string_view name);

}  // namespace xtrain
