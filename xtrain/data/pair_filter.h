#pragma once

#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "xtrain/base/files.h"

namespace xtrain {

// A pair longer than this is skipped unless max_src_len or max_trg_len says otherwise: attention
// over it would need gigabytes.
constexpr int kLongestPairByDefault = 4096;

// Which sentence pairs are fit to train on. Lengths count </s>.
struct LengthLimits {
  std::optional<int> max_src_len;
  std::optional<int> max_trg_len;

  static bool is_empty(size_t src_len, size_t trg_len) { return src_len <= 1 || trg_len <= 1; }

  bool is_too_long(size_t src_len, size_t trg_len) const {
    return std::cmp_greater(src_len, max_src_len.value_or(kLongestPairByDefault)) ||
           std::cmp_greater(trg_len, max_trg_len.value_or(kLongestPairByDefault));
  }

  bool accept(size_t src_len, size_t trg_len) const {
    return !is_empty(src_len, trg_len) && !is_too_long(src_len, trg_len);
  }
};

// Counts the pairs of one corpus that are skipped, for one summary.
class SkippedPairs {
 public:
  explicit SkippedPairs(LengthLimits limits, std::string_view record_name = "line")
      : limits_(limits), record_name_(record_name) {}

  // Whether the pair on this line (from 1) is kept.
  bool accept(size_t src_len, size_t trg_len, int64_t line);
  // Warns if any were skipped; throws an InputError if none were kept.
  void report(const Path& src_file, const Path& trg_file) const;

  int64_t kept() const { return kept_; }
  std::string_view example_name() const { return record_name_ == "line" ? "pair" : record_name_; }

 private:
  struct Tally {
    int64_t count = 0;
    std::vector<int64_t> first_lines;
  };

  LengthLimits limits_;
  std::string_view record_name_;
  int64_t kept_ = 0;
  Tally empty_;
  Tally too_long_;
};

// Names both files as "a and b", or just one if they are the same.
std::string name_both(const Path& src_file, const Path& trg_file);

// Throws unless two lines that must match token for token are equally long. Lengths count </s>.
void expect_aligned(const Path& first, size_t first_len, const Path& second, size_t second_len,
                    int64_t line);

}  // namespace xtrain
