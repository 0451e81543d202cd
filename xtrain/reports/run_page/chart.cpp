#include "xtrain/reports/run_page/chart.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "xtrain/reports/run_page/labels.h"

namespace xtrain {
namespace {

// In the units of the SVG.
constexpr int kChartWidth = 380, kChartHeight = 230;
constexpr int kPlotLeft = 52, kPlotRight = 364, kPlotTop = 10, kPlotBottom = 204;

constexpr size_t kPointsPerChart = 2400;
constexpr size_t kMostDots = 40;
constexpr double kLogarithmicRatio = 100;

// By ChartEvent, as curves.html names them.
constexpr std::array kEventNames{"none", "best", "decay", "revert"};

std::string tick_text(double value) {
  const double size = std::abs(value);
  if (size >= 1e6 && size < 1e9) return fmt::format("{:g}M", value / 1e6);
  if (size >= 1e3 && size < 1e6) return fmt::format("{:g}k", value / 1e3);
  return fmt::format("{:g}", value);
}

class Axis {
 public:
  Axis(double low, double high, double from, double to, double least_step, bool logarithmic)
      : logarithmic_(logarithmic),
        ticks_(nice_ticks(scaled(low), scaled(high), logarithmic ? 1 : least_step)),
        from_(from),
        to_(to) {}

  // A value's coordinate, rounded to a tenth of a unit to keep the page small.
  std::string place(double value) const {
    const double share = (scaled(value) - ticks_.front()) / (ticks_.back() - ticks_.front());
    return fmt::format("{:.1f}", std::lerp(from_, to_, share));
  }
  PageData ticks() const {
    PageData ticks = PageData::array();
    for (const double tick : ticks_) {
      const double value = logarithmic_ ? std::pow(10, tick) : tick;
      ticks.push_back({{"place", place(value)}, {"text", tick_text(value)}});
    }
    return ticks;
  }

 private:
  double scaled(double value) const { return logarithmic_ ? std::log10(value) : value; }

  bool logarithmic_;
  std::vector<double> ticks_;
  double from_;
  double to_;
};

PageData place_marks(const ChartLine& line, const Axis& x, const Axis& y, bool dotted) {
  PageData marks = PageData::array();
  size_t count = 0;
  for (const ChartPoint& point : line.points) {
    const bool plain = point.event == ChartEvent::none;
    if (plain ? !dotted : ++count > kMostDots && point.event != ChartEvent::best) continue;
    marks.push_back({{"event", kEventNames[static_cast<size_t>(point.event)]},
                     {"x", x.place(point.x)},
                     {"y", y.place(point.y)},
                     {"update", fmt::format("{:.0f}", point.x)},
                     {"value", fmt::format("{:.5g}", point.y)}});
  }
  return marks;
}

PageData place_line(const Chart& chart, size_t index, const Axis& x, const Axis& y) {
  const ChartLine& line = chart.lines[index];
  const size_t most = std::clamp<size_t>(kPointsPerChart / chart.lines.size(), 24, 400);
  std::string places;
  for (const ChartPoint& point : thin_points(line.points, most)) {
    places += fmt::format("{},{} ", x.place(point.x), y.place(point.y));
  }
  const bool featured = index < kFeaturedRuns;
  const bool dotted = line.points.size() <= (chart.dotted && featured ? kMostDots : 1);
  return {{"label", shortened(line.label, kLongestName)},
          {"colour", line.css_class},
          {"points", std::move(places)},
          {"marks", featured || dotted ? place_marks(line, x, y, dotted) : PageData::array()}};
}

}  // namespace

std::vector<double> nice_ticks(double low, double high, double least_step) {
  // Ticks show six digits, so a narrower range is as good as flat.
  if (const double size = std::abs(high); high - low <= size * 1e-4 + 1e-100) {
    const double margin = size > 1e-100 ? size / 10 : 1;
    low -= margin;
    high += margin;
  }
  const double rough = std::max((high - low) / 6, least_step);
  const double power = std::pow(10, std::floor(std::log10(rough)));
  const double ratio = rough / power;
  const double step = power * (ratio <= 1 ? 1 : ratio <= 2 ? 2 : ratio <= 5 ? 5 : 10);
  std::vector<double> ticks;
  const int64_t last = std::ceil(high / step - 1e-9);
  for (int64_t i = std::floor(low / step + 1e-9); i <= last; ++i) ticks.push_back(i * step);
  return ticks;
}

std::vector<ChartPoint> thin_points(std::span<const ChartPoint> points, size_t most) {
  if (points.size() <= most) return {points.begin(), points.end()};
  std::set<const ChartPoint*> kept{&points.front(), &points.back()};
  const size_t stretch = 2 * points.size() / most + 1;
  for (size_t start = 0; start < points.size(); start += stretch) {
    const auto part = points.subspan(start, std::min(stretch, points.size() - start));
    const auto [lowest, highest] = std::ranges::minmax_element(part, {}, &ChartPoint::y);
    kept.insert({&*lowest, &*highest});
  }
  std::vector<ChartPoint> thinned;
  for (const ChartPoint* point : kept) thinned.push_back(*point);
  return thinned;
}

PageData lay_out_chart(const Chart& chart) {
  double last = 1, low = HUGE_VAL, high = -HUGE_VAL;
  for (const ChartLine& line : chart.lines) {
    for (const ChartPoint& point : line.points) {
      last = std::max(last, point.x);
      low = std::min(low, point.y);
      high = std::max(high, point.y);
    }
  }
  const bool logarithmic =
      chart.may_be_logarithmic && low > 1e-100 && high > kLogarithmicRatio * low;
  const Axis x(0, last, kPlotLeft, kPlotRight, 1, false);
  const Axis y(low, high, kPlotBottom, kPlotTop, 0, logarithmic);
  PageData lines = PageData::array();
  for (size_t i = chart.lines.size(); i-- > 0;) lines.push_back(place_line(chart, i, x, y));
  return {{"title", shortened(chart.title, kLongestName)},
          {"logarithmic", logarithmic},
          {"width", kChartWidth},
          {"height", kChartHeight},
          {"left", kPlotLeft},
          {"right", kPlotRight},
          {"bottom", kPlotBottom},
          {"x_ticks", x.ticks()},
          {"y_ticks", y.ticks()},
          {"lines", std::move(lines)}};
}

}  // namespace xtrain
