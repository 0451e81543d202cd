#include "xtrain/reports/reference_diff_reporter.h"

#include <algorithm>
#include <array>

#include "xtrain/base/strings.h"
#include "xtrain/reports/character_diff.h"
#include "xtrain/reports/page.h"
#include "xtrain/text/line_writer.h"
#include "xtrain/text/unicode.h"

namespace xtrain {
namespace {

// The line, cut wherever the fate of its characters changes.
PageData pieces_by_fate(SymbolsView line, std::span<const CharacterDiff::Fate> fates) {
  constexpr std::array kFateNames{"unmatched", "kept", "moved"};
  PageData pieces = PageData::array();
  for (size_t at = 0; at < line.size();) {
    const CharacterDiff::Fate fate = fates[at];
    std::string text;
    for (; at < line.size() && fates[at] == fate; ++at) append_utf8(text, line[at]);
    PageData& piece = pieces.emplace_back();
    piece["fate"] = kFateNames[static_cast<size_t>(fate)];
    piece["text"] = std::move(text);
  }
  return pieces;
}

std::string describe_cost(size_t cost, size_t divisor) {
  return fmt::format("{} ({}/{})", format_share(cost, divisor), cost, divisor);
}

}  // namespace

void ReferenceDiffReporter::report(std::span<const ReportedSentence> sentences) const {
  const std::vector<std::string> references = references_in(sentences, spec.tag);
  PageData entries = PageData::array();
  size_t total_cost = 0;
  size_t total_divisor = 0;
  for (size_t i = 0; i < sentences.size(); ++i) {
    const Symbols output = to_characters(strip_spaces(sentences[i].output));
    const Symbols reference = to_characters(strip_spaces(references[i]));
    const CharacterDiff diff = diff_characters(output, reference, args_.match_size);
    // An empty output must not be free of cost.
    const bool by_output = args_.alt_norm && !output.empty();
    const size_t divisor = output.size() + (by_output ? output : reference).size();
    const size_t cost = std::min(diff.cost(), divisor);
    total_cost += cost;
    total_divisor += divisor;
    entries.push_back({{"cost", describe_cost(cost, divisor)},
                       {"source", sentences[i].source},
                       {"output", pieces_by_fate(output, diff.output)},
                       {"reference", pieces_by_fate(reference, diff.reference)}});
  }
  PageData page{{"total_cost", describe_cost(total_cost, total_divisor)},
                {"all_sentences", count_of(sentences.size(), "sentence")},
                {"match_size", count_of(args_.match_size, "character")},
                {"alt_norm", args_.alt_norm},
                {"sentences", std::move(entries)}};
  save_output(page_file(), render_template("reference_diff.html", std::move(page)));
}

}  // namespace xtrain
