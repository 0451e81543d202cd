#include <algorithm>
#include <map>
#include <ranges>

#include "xtrain/base/strings.h"
#include "xtrain/reports/run_page/labels.h"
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

PageData legend_of(const RunSet& set) {
  PageData legend = PageData::array();
  const size_t featured = std::min(set.runs.size(), kFeaturedRuns);
  for (size_t i = 0; i < featured; ++i) legend.push_back(run_badge(i, set.runs[i].label));
  if (const size_t rest = set.runs.size() - featured; rest > 0) {
    legend.push_back(run_badge(featured, count_of(rest, "other run")));
  }
  return legend;
}

}  // namespace

PageData curves_section(const RunSet& set) {
  const std::vector<Chart> charts = overlay_curves(set);
  if (charts.empty()) return nullptr;
  PageData shown = PageData::array();
  for (const Chart& chart : charts | std::views::take(kMostCharts))
    shown.push_back(lay_out_chart(chart));
  return {{"legend", legend_of(set)}, {"charts", std::move(shown)}, {"count", charts.size()}};
}

}  // namespace xtrain
