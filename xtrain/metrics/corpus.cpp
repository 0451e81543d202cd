#include "xtrain/metrics/corpus.h"

#include <algorithm>

#include "xtrain/base/error.h"

namespace xtrain {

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
