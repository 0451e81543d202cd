#include "xtrain/reports/reference_diff_reporter.h"

#include <algorithm>

#include "xtrain/base/strings.h"
#include "xtrain/reports/character_diff.h"
#include "xtrain/reports/page.h"
#include "xtrain/text/line_writer.h"
#include "xtrain/text/unicode.h"

namespace xtrain {
namespace {

std::string mark_up(SymbolsView line, std::span<const CharacterDiff::Fate> fates,
                    std::string_view unmatched_tag) {
  using Fate = CharacterDiff::Fate;
  std::string html;
  for (size_t at = 0; at < line.size();) {
    const Fate fate = fates[at];
    std::string text;
    for (; at < line.size() && fates[at] == fate; ++at) append_utf8(text, line[at]);
    const std::string_view tag = fate == Fate::moved ? "mark" : unmatched_tag;
    html += fate == Fate::kept ? escape_markup(text)
                               : fmt::format("<{0}>{1}</{0}>", tag, escape_markup(text));
  }
  return html;
}

std::string describe_cost(size_t cost, size_t divisor) {
  return fmt::format("{} ({}/{})", format_share(cost, divisor), cost, divisor);
}

}  // namespace

void ReferenceDiffReporter::report(std::span<const ReportedSentence> sentences) const {
  const std::vector<std::string> references = references_in(sentences, spec.tag);
  std::string sections;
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

    sections +=
        fmt::format("<section id=\"{0}\">\n<h2>Sentence {0} <small>cost {1}</small></h2>\n<dl>\n",
                    i + 1, describe_cost(cost, divisor));
    sections += labelled_line("Source", escape_markup(sentences[i].source));
    sections += labelled_line("Output", mark_up(output, diff.output, "del"));
    sections += labelled_line("Reference", mark_up(reference, diff.reference, "ins"));
    sections += "</dl>\n</section>\n";
  }
  const std::string summary = fmt::format(
      "<p><strong>Total cost {}</strong> over {}; lower is better.</p>\n"
      "<p>Characters are <del>only in the output</del>, <ins>only in the reference</ins> or "
      "<mark>moved</mark>. Matches have at least {}, and costs are divided by {}.</p>\n",
      describe_cost(total_cost, total_divisor), count_of(sentences.size(), "sentence"),
      count_of(args_.match_size, "character"),
      args_.alt_norm ? "twice the output's length" : "the sum of both lengths");
  save_output(page_file(), html_page("Differences from the reference", summary + sections));
}

}  // namespace xtrain
