#include "xtrain/metrics/corpus.h"

#include <algorithm>

#include "xtrain/base/strings.h"

namespace xtrain {

void LengthLimit::check(std::span<const std::string> hypotheses,
                        std::span<const std::vector<std::string>> references) const {
  const auto check_line = [&](std::string_view line, size_t index,
                              std::optional<size_t> reference) {
    const size_t length = line.size() > most ? length_of(line) : 0;
    if (length <= most) return;
    throw LineRefused(index, reference,
                      fmt::format("the line has {}, past the limit of {} for {}; divide the text "
                                  "into shorter lines",
                                  count_of(length, unit), most, metric));
  };
  for (size_t i = 0; i < hypotheses.size(); ++i) {
    for (size_t k = 0; k < references[i].size(); ++k) check_line(references[i][k], i, k);
    check_line(hypotheses[i], i, std::nullopt);
  }
}

void check_references(std::span<const std::string> hypotheses,
                      std::span<const std::vector<std::string>> references) {
  if (hypotheses.size() != references.size()) {
    throw Error("the output has {} lines but the references have {}; they must match line for line",
                hypotheses.size(), references.size());
  }
  for (size_t line = 0; line < references.size(); ++line) {
    if (references[line].empty()) throw Error("line {} of the output has no reference", line + 1);
  }
}

std::string score_signature(std::span<const std::vector<std::string>> references, bool lowercase,
                            std::string_view settings) {
  const size_t count = references.empty() ? 0 : references.front().size();
  const bool varies =
      std::ranges::any_of(references, [&](const auto& lines) { return lines.size() != count; });
  return fmt::format("nrefs:{}|case:{}|{}|version:xtrain", varies ? "var" : std::to_string(count),
                     lowercase ? "lc" : "mixed", settings);
}

}  // namespace xtrain
