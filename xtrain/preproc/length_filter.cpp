#include "xtrain/preproc/length_filter.h"

#include <limits>

#include "xtrain/base/strings.h"
#include "xtrain/text/unicode.h"

namespace xtrain {
namespace {

std::optional<int> bound_of(size_t file, std::optional<int> src, std::optional<int> trg,
                            std::span<const int> all) {
  if (file == 0 && src) return src;
  if (file == 1 && trg) return trg;
  if (all.empty()) return std::nullopt;
  return all[all.size() == 1 ? 0 : file];
}

}  // namespace

size_t SentenceFiltererLength::Args::fewest_tokens(size_t file) const {
  return bound_of(file, min_src, min_trg, min_all).value_or(0);
}

size_t SentenceFiltererLength::Args::most_tokens(size_t file) const {
  return bound_of(file, max_src, max_trg, max_all).value_or(std::numeric_limits<int>::max());
}

void SentenceFiltererLength::Args::check_for_files(size_t count, Problems& problems) const {
  for (const auto& [name, size] :
       {std::pair("min_all", min_all.size()), std::pair("max_all", max_all.size())}) {
    if (size <= 1 || size == count) continue;
    return problems.error(
        "specs", fmt::format("{} has {} numbers for {}", name, size, count_of(count, "file")));
  }
  if (count < 2 && (min_trg || max_trg)) {
    problems.error("specs", "min_trg and max_trg are for a second file, and there is only one");
  }
  for (size_t file = 0; file < count; ++file) {
    if (fewest_tokens(file) <= most_tokens(file)) continue;
    problems.error(
        "specs", fmt::format("no line of file {} can have at least {} and at most {} tokens", file,
                             fewest_tokens(file), most_tokens(file)));
  }
}

bool SentenceFiltererLength::keeps(std::span<const std::string> lines) const {
  for (size_t file = 0; file < lines.size(); ++file) {
    const size_t tokens = split_words(lines[file]).size();
    if (tokens < args_.fewest_tokens(file) || tokens > args_.most_tokens(file)) return false;
  }
  return true;
}

}  // namespace xtrain
