#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>

#include "xtrain/base/files.h"

namespace xtrain {

// How often each word occurs, or each n-gram with single spaces between its words.
class WordCounts {
 public:
  WordCounts() = default;
  explicit WordCounts(std::string_view line, size_t max_order = 1) { add_line(line, max_order); }

  static WordCounts of_corpus(const Path& path);
  // Each line is a word and its count.
  static WordCounts from_table(const Path& path);

  void add_line(std::string_view line, size_t max_order = 1);
  // A count of 0 or less adds nothing.
  void add(const std::string& word, int64_t count);

  // 0 for a word that was never added.
  int64_t operator[](const std::string& word) const;
  int64_t total() const;

  // Pairs of a word and a count above 0, in no order.
  auto begin() const { return counts_.begin(); }
  auto end() const { return counts_.end(); }

 private:
  std::unordered_map<std::string, int64_t> counts_;
};

}  // namespace xtrain
