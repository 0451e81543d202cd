#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "xtrain/base/strings.h"
#include "xtrain/reports/run_page/markup.h"
#include "xtrain/reports/run_page/sections.h"

namespace xtrain {
namespace {

constexpr size_t kMostCharts = 30;

std::vector<Chart> overlay_curves(const RunSet& set) {
  using enum Curve::Kind;
  std::map<Curve::Kind, std::vector<Chart>> by_kind;
  for (size_t i = 0; i < set.runs.size(); ++i) {
    for (const Curve& curve : set.runs[i].history.curves) {
      std::vector<Chart>& charts = by_kind[curve.kind];
      auto chart = std::ranges::find(charts, curve.title, &Chart::title);
      if (chart == charts.end()) {
        chart = charts.insert(chart, {.title = curve.title,
                                      .dotted = curve.kind == dev_score,
                                      .may_be_logarithmic = curve.kind != rate});
      }
      chart->lines.push_back({set.runs[i].label, colour_class(i), curve.points});
    }
  }
  std::vector<Chart> all;
  for (const auto& [kind, charts] : by_kind) all.insert(all.end(), charts.begin(), charts.end());
  return all;
}

std::string legend_of(const RunSet& set) {
  std::string legend;
  const size_t featured = std::min(set.runs.size(), kFeaturedRuns);
  for (size_t i = 0; i < featured; ++i) legend += run_badge(i, set.runs[i].label);
  if (const size_t rest = set.runs.size() - featured; rest > 0) {
    legend += run_badge(featured, count_of(rest, "other run"));
  }
  return fmt::format("<p class=\"legend\">{}{}</p>\n", legend, chart_key());
}

}  // namespace

std::string curves_section(const RunSet& set) {
  const std::vector<Chart> charts = overlay_curves(set);
  if (charts.empty()) return "";
  std::string figures;
  for (size_t i = 0; i < std::min(charts.size(), kMostCharts); ++i)
    figures += draw_chart(charts[i]);
  return fmt::format(
      "{}<div class=\"charts\">{}</div>\n{}", legend_of(set), figures,
      charts.size() > kMostCharts
          ? note_paragraph(fmt::format("{} of {} charts are shown.", kMostCharts, charts.size()))
          : "");
}

}  // namespace xtrain
