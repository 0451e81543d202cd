#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "xtrain/base/strings.h"
#include "xtrain/reports/page.h"
#include "xtrain/reports/run_page/markup.h"
#include "xtrain/reports/run_page/sections.h"

namespace xtrain {
namespace {

// Each final score that any run has, with its best value.
std::vector<StoredScore> score_columns(const RunSet& set) {
  std::vector<StoredScore> columns;
  for (const StoredRun& run : set.runs) {
    if (!run.results) continue;
    for (const StoredScore& score : run.results->scores) {
      const auto best = std::ranges::find(columns, score.name, &StoredScore::name);
      if (best == columns.end()) {
        columns.push_back(score);
      } else if (score.value &&
                 (!best->value || (score.value > best->value) == score.higher_is_better)) {
        *best = score;
      }
    }
  }
  return columns;
}

std::string score_text(std::optional<double> value) {
  if (!value) return "–";
  const double size = std::abs(*value);
  return size < 1e6 ? fmt::format("{:.{}f}", *value, size < 10 ? 4 : 2)
                    : fmt::format("{:.3g}", *value);
}

std::string score_cell(const StoredRun& run, const StoredScore& best, bool compared) {
  if (!run.results) return "<td>–</td>";
  const auto score = std::ranges::find(run.results->scores, best.name, &StoredScore::name);
  if (score == run.results->scores.end()) return "<td>–</td>";
  const bool is_top = compared && score->value && score->value == best.value;
  return fmt::format(R"(<td{} title="{}">{}</td>)", is_top ? R"( class="top")" : "",
                     escape_briefly(score->text, 200), score_text(score->value));
}

std::string progress_cells(const StoredRun& run) {
  const std::optional<double> updates =
      run.results && run.results->updates ? run.results->updates : run.history.updates;
  return fmt::format(R"(<td>{}</td><td>{}</td><td title="{}">{}</td>)",
                     updates ? fmt::format("{:.0f}", *updates) : "–",
                     run.history.seconds ? format_duration(*run.history.seconds) : "–",
                     escape_markup(run.history.dev_metric), score_text(run.dev_score()));
}

}  // namespace

std::string scores_section(const RunSet& set) {
  const std::vector<StoredScore> columns = score_columns(set);
  std::string table = "<tr><th>Run</th><th>Updates</th><th>Time</th><th>Dev&nbsp;score&nbsp;↑</th>";
  for (const StoredScore& column : columns) {
    table += fmt::format("<th>{}&nbsp;{}</th>", escape_briefly(column.name, 60),
                         column.higher_is_better ? "↑" : "↓");
  }
  for (size_t i = 0; i < set.runs.size(); ++i) {
    const StoredRun& run = set.runs[i];
    const bool is_best = set.ranked && run.dev_score() == set.runs[0].dev_score();
    table += fmt::format(
        "</tr>\n<tr><th title=\"{}\">{}{}{}</th>{}", escape_markup(run.model_file.string()),
        run_badge(i, run.label), is_best ? R"(<b class="pill best">best</b>)" : "",
        run.results ? "" : R"(<b class="pill">unfinished</b>)", progress_cells(run));
    for (const StoredScore& column : columns) table += score_cell(run, column, set.runs.size() > 1);
  }
  return fmt::format("<div class=\"scroll\"><table class=\"scores\">{}</tr></table></div>\n",
                     table) +
         (set.ranked || set.runs.size() == 1
              ? ""
              : note_paragraph("The runs are not ranked, since they share no dev metric."));
}

std::string notes_section(const RunSet& set) {
  std::string notes;
  size_t count = 0;
  for (const StoredRun& run : set.runs) {
    for (const std::string& note : run.notes) notes += note_paragraph(run.label + ": " + note);
    count += run.notes.size();
  }
  return count > kFeaturedRuns ? folded(count_of(count, "note"), notes) : notes;
}

}  // namespace xtrain
