#include "xtrain/data/pair_filter.h"

#include <fmt/ranges.h>

#include "xtrain/base/error.h"
#include "xtrain/base/log.h"
#include "xtrain/base/strings.h"

namespace xtrain {

bool SkippedPairs::accept(size_t src_len, size_t trg_len, int64_t line) {
  if (limits_.accept(src_len, trg_len)) {
    ++kept_;
    return true;
  }
  Tally& tally = LengthLimits::is_empty(src_len, trg_len) ? empty_ : too_long_;
  if (++tally.count <= 5) tally.first_lines.push_back(line);
  return false;
}

void SkippedPairs::report(const Path& src_file, const Path& trg_file) const {
  std::vector<std::string> parts;
  const auto describe = [&](const Tally& tally, const std::string& fault) {
    if (tally.count == 0) return;
    parts.push_back(fmt::format("{} {} ({}{} {}{})", count_of(tally.count, example_name()), fault,
                                record_name_, tally.count > 1 ? "s" : "",
                                fmt::join(tally.first_lines, ", "),
                                tally.count > std::ssize(tally.first_lines) ? ", ..." : ""));
  };
  describe(empty_, "with an empty side");
  describe(too_long_, fmt::format("over the limit of {} source or {} target tokens",
                                  limits_.max_src_len.value_or(kLongestPairByDefault),
                                  limits_.max_trg_len.value_or(kLongestPairByDefault)));
  const std::string files = name_both(src_file, trg_file);
  const std::string skipped = fmt::format("skipped {}", fmt::join(parts, " and "));
  if (kept_ == 0) {
    throw InputError("no sentence pair is left in {}: {}", files,
                     parts.empty() ? "they are empty" : skipped);
  }
  if (!parts.empty()) log::warn("{}: {}", files, skipped);
}

std::string name_both(const Path& src_file, const Path& trg_file) {
  return src_file == trg_file ? src_file.string()
                              : fmt::format("{} and {}", src_file.string(), trg_file.string());
}

void expect_aligned(const Path& first, size_t first_len, const Path& second, size_t second_len,
                    int64_t line) {
  if (first_len == second_len) return;
  throw InputError("{}:{}: {}, but {} has {} on that line; these files must match token for token",
                   second.string(), line, count_of(second_len - 1, "token"), first.string(),
                   first_len - 1);
}

}  // namespace xtrain
