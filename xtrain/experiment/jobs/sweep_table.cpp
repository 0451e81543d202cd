#include "xtrain/experiment/jobs/sweep_table.h"

#include <fmt/ranges.h>
#include <algorithm>
#include <cmath>
#include <numeric>
#include "xtrain/base/strings.h"
#include "xtrain/text/unicode.h"

namespace xtrain {
namespace {

using TableRow = std::vector<std::string>;

// A run's table columns, with unique names: the updates, the dev score and the final scores.
std::vector<std::pair<std::string, double>> figures_of(const Results& results) {
  std::vector<std::pair<std::string, double>> figures;
  if (results.status != 0) return figures;
  figures.emplace_back("updates", results.updates);
  if (results.dev_score) figures.emplace_back("dev", *results.dev_score);
  for (const Score& score : results.scores) {
    std::string name =
        score.desc.empty() ? score.metric : fmt::format("{} [{}]", score.metric, score.desc);
    while (std::ranges::count(figures, name, &std::pair<std::string, double>::first) > 0)
      name += "'";
    figures.emplace_back(name, score.value);
  }
  return figures;
}

TableRow figure_names(std::span<const SweepResult> runs) {
  TableRow names;
  for (const SweepResult& run : runs) {
    for (const auto& [name, value] : figures_of(run.results)) {
      if (std::ranges::find(names, name) == names.end()) names.push_back(name);
    }
  }
  return names;
}

std::vector<double> values_of(std::span<const SweepResult> runs, std::string_view figure) {
  std::vector<double> values;
  for (const SweepResult& run : runs) {
    for (const auto& [name, value] : figures_of(run.results)) {
      if (name == figure) values.push_back(value);
    }
  }
  return values;
}

std::string mean_and_deviation(std::span<const double> values) {
  if (values.empty()) return "";
  const auto count = static_cast<double>(values.size());
  const double mean = std::accumulate(values.begin(), values.end(), 0.0) / count;
  double squares = 0;
  for (const double value : values) squares += (value - mean) * (value - mean);
  const std::string shown =
      std::abs(mean) < 1000 ? fmt::format("{:.4g}", mean) : fmt::format("{:.0f}", mean);
  return squares == 0 || values.size() == 1
             ? shown
             : fmt::format("{} ± {:.2g}", shown, std::sqrt(squares / (count - 1)));
}

std::string in_columns(const std::vector<TableRow>& rows) {
  std::vector<size_t> widths(rows[0].size());
  for (const TableRow& row : rows) {
    for (size_t i = 0; i < row.size(); ++i)
      widths[i] = std::max(widths[i], to_characters(row[i]).size());
  }
  std::string text;
  for (const TableRow& row : rows) {
    TableRow cells;
    for (const std::string& cell : row)
      cells.push_back(cell + std::string(widths[cells.size()] - to_characters(cell).size(), ' '));
    text.append(trim(fmt::to_string(fmt::join(cells, " | ")))).push_back('\n');
  }
  return text;
}

std::string csv_line(TableRow cells) {
  for (std::string& cell : cells) {
    if (cell.find_first_of(",\"\n") != std::string::npos)
      cell = '"' + replace_all(cell, "\"", "\"\"") + '"';
  }
  return fmt::format("{}\n", fmt::join(cells, ","));
}

}  // namespace

std::string format_sweep(std::span<const SweepResult> runs) {
  const TableRow figures = figure_names(runs);
  std::vector<size_t> differing;
  std::vector<TableRow> rows(1);
  for (size_t i = 0; const auto& first : runs[0].point->values) {
    if (std::ranges::any_of(
            runs, [&](const SweepResult& run) { return run.point->values[i] != first; })) {
      differing.push_back(i);
      rows[0].push_back(first.first);
    }
    ++i;
  }
  rows[0].emplace_back("runs");
  rows[0].insert(rows[0].end(), figures.begin(), figures.end());
  const size_t seeds = runs[0].point->rules->runs_per_setting();
  for (size_t first = 0; first < runs.size(); first += seeds) {
    const std::span<const SweepResult> own = runs.subspan(first, seeds);
    TableRow& row = rows.emplace_back();
    for (const size_t i : differing) row.push_back(own[0].point->values[i].second);
    const size_t done = values_of(own, "updates").size();
    row.push_back(done == seeds ? std::to_string(done) : fmt::format("{} of {}", done, seeds));
    for (const std::string& figure : figures)
      row.push_back(mean_and_deviation(values_of(own, figure)));
  }
  std::string text = fmt::format("Sweep {}\n{}", runs[0].point->sweep, in_columns(rows));
  const Results& best = std::ranges::max_element(runs, {}, [](const SweepResult& run) {
                          return run.results.dev_score;
                        })->results;
  if (best.dev_score)
    text += fmt::format("Best run by dev score: {} ({:.4g})\n", best.name, *best.dev_score);
  for (const SweepResult& run : runs) {
    if (run.results.status != 0)
      text += fmt::format("{} failed: {}\n", run.results.name, split(run.results.failure, '\n')[0]);
  }
  return text;
}

std::string sweep_as_csv(std::span<const SweepResult> runs) {
  const TableRow figures = figure_names(runs);
  TableRow header{"name", "status", "seed"};
  if (runs[0].point->fold) header.emplace_back("fold");
  for (const auto& [path, value] : runs[0].point->values) header.push_back(path);
  header.insert(header.end(), figures.begin(), figures.end());
  std::string text = csv_line(header);
  for (const SweepResult& run : runs) {
    TableRow row{run.results.name, run.results.status == 0 ? "done" : "failed",
                 run.point->seed ? std::to_string(*run.point->seed) : ""};
    if (run.point->fold) row.push_back(std::to_string(*run.point->fold));
    for (const auto& [path, value] : run.point->values) row.push_back(value);
    for (const std::string& figure : figures)
      row.push_back(fmt::to_string(fmt::join(values_of({&run, 1}, figure), "")));
    text += csv_line(row);
  }
  return text;
}

}  // namespace xtrain
