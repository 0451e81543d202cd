#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "xtrain/base/strings.h"
#include "xtrain/reports/page.h"
#include "xtrain/reports/run_page/labels.h"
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

// Null if the run lacks this score.
PageData score_cell(const StoredRun& run, const StoredScore& best, bool compared) {
  if (!run.results) return nullptr;
  const auto score = std::ranges::find(run.results->scores, best.name, &StoredScore::name);
  if (score == run.results->scores.end()) return nullptr;
  return {{"value", score_text(score->value)},
          {"text", shortened(score->text, 200)},
          {"is_top", compared && score->value && score->value == best.value}};
}

PageData score_row(const RunSet& set, size_t place, std::span<const StoredScore> columns) {
  const StoredRun& run = set.runs[place];
  const std::optional<double> updates = run.results ? run.results->updates : run.history.updates;
  PageData cells = PageData::array();
  for (const StoredScore& best : columns)
    cells.push_back(score_cell(run, best, set.runs.size() > 1));
  return {{"badge", run_badge(place, run.label)},
          {"model_file", run.model_file.string()},
          {"is_best", set.ranked && run.dev_score() == set.runs[0].dev_score()},
          {"finished", run.results.has_value()},
          {"updates", updates ? fmt::format("{:.0f}", *updates) : "–"},
          {"time", run.history.seconds ? format_duration(*run.history.seconds) : "–"},
          {"dev_metric", run.history.dev_metric},
          {"dev_score", score_text(run.dev_score())},
          {"cells", std::move(cells)}};
}

}  // namespace

PageData scores_section(const RunSet& set) {
  const std::vector<StoredScore> columns = score_columns(set);
  PageData headings = PageData::array(), rows = PageData::array(), notes = PageData::array();
  for (const StoredScore& column : columns) {
    headings.push_back(
        {{"name", shortened(column.name, 60)}, {"higher_is_better", column.higher_is_better}});
  }
  for (size_t i = 0; i < set.runs.size(); ++i) {
    rows.push_back(score_row(set, i, columns));
    for (const std::string& note : set.runs[i].notes) {
      notes.push_back(shortened(set.runs[i].label + ": " + note, kLongestNote));
    }
  }
  return {{"columns", std::move(headings)},
          {"runs", std::move(rows)},
          {"ranked", set.ranked},
          {"fold_notes", notes.size() > kFeaturedRuns},
          {"notes", notes}};
}

}  // namespace xtrain
