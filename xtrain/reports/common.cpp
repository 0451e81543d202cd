#include "xtrain/reports/common.h"

#include "xtrain/base/error.h"

namespace xtrain {

std::vector<std::string> references_in(std::span<const ReportedSentence> sentences,
                                       std::string_view reporter) {
  std::vector<std::string> references;
  for (const ReportedSentence& sentence : sentences) {
    if (!sentence.reference) {
      throw InputError("!{} needs references, but sentence {} has none", reporter,
                       references.size() + 1);
    }
    references.push_back(*sentence.reference);
  }
  return references;
}

std::string format_share(int64_t count, int64_t total) {
  return total > 0 ? fmt::format("{:.1f}%", 100.0 * count / total) : "-";
}

}  // namespace xtrain
