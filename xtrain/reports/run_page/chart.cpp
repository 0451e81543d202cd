#include "xtrain/reports/run_page/chart.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <ranges>
#include <set>

#include "xtrain/reports/run_page/markup.h"

namespace xtrain {
namespace {

// In the units of the SVG.
constexpr double kChartWidth = 380, kChartHeight = 230;
constexpr double kPlotLeft = 52, kPlotRight = 364, kPlotTop = 10, kPlotBottom = 204;

constexpr size_t kPointsPerChart = 2400;
constexpr size_t kMostDots = 40;
constexpr double kLogarithmicRatio = 100;

struct EventLook {
  std::string_view name;
  std::string_view outline;  // An SVG path, relative to the point.
};
constexpr std::array<EventLook, 4> kEventLooks{{
    {"", "m-2 0a2 2 0 1 0 4 0a2 2 0 1 0-4 0"},
    {"best checkpoint", "m0-7l2 4.6 5 .4-3.8 3.3 1.2 4.9-4.4-2.6-4.4 2.6 1.2-4.9-3.8-3.3 5-.4z"},
    {"rate decayed", "m-5-4h10l-5 9z"},
    {"reverted to the best", "m4-5v10l-9-5z"},
}};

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

  double place(double value) const {
    return std::lerp(from_, to_,
                     (scaled(value) - ticks_.front()) / (ticks_.back() - ticks_.front()));
  }
  std::vector<double> ticks() const {
    std::vector<double> values;
    for (const double tick : ticks_) values.push_back(logarithmic_ ? std::pow(10, tick) : tick);
    return values;
  }

 private:
  double scaled(double value) const { return logarithmic_ ? std::log10(value) : value; }

  bool logarithmic_;
  std::vector<double> ticks_;
  double from_;
  double to_;
};

std::string draw_grid(const Axis& x, const Axis& y) {
  std::string svg;
  for (const double tick : y.ticks()) {
    svg += fmt::format(
        R"(<path class="grid" d="M{0} {1:.1f}H{2}"/><text class="y" x="{3}" y="{1:.1f}">{4}</text>)",
        kPlotLeft, y.place(tick), kPlotRight, kPlotLeft - 7, tick_text(tick));
  }
  for (const double tick : x.ticks()) {
    svg += fmt::format(R"(<text x="{:.1f}" y="{}">{}</text>)", x.place(tick), kPlotBottom + 18,
                       tick_text(tick));
  }
  return svg + "\n";
}

std::string draw_marks(const ChartLine& line, const Axis& x, const Axis& y, bool dotted) {
  std::string svg;
  size_t count = 0;
  for (const ChartPoint& point : line.points) {
    const bool plain = point.event == ChartEvent::none;
    if (plain ? !dotted : ++count > kMostDots && point.event != ChartEvent::best) continue;
    const EventLook& look = kEventLooks[static_cast<size_t>(point.event)];
    svg += fmt::format(
        R"(<path class="{}" d="M{:.1f} {:.1f}{}"><title>{}: {:.5g} at update {:.0f}{}{}</title></path>)",
        plain ? "dot" : "event", x.place(point.x), y.place(point.y), look.outline,
        escape_briefly(line.label, 100), point.y, point.x, plain ? "" : ", ", look.name);
  }
  return svg;
}

std::string draw_line(const Chart& chart, size_t index, const Axis& x, const Axis& y) {
  const ChartLine& line = chart.lines[index];
  const size_t most = std::clamp<size_t>(kPointsPerChart / chart.lines.size(), 24, 400);
  std::string places;
  for (const ChartPoint& point : thin_points(line.points, most)) {
    places += fmt::format("{:.1f},{:.1f} ", x.place(point.x), y.place(point.y));
  }
  const bool featured = index < kFeaturedRuns;
  const bool dotted = line.points.size() <= (chart.dotted && featured ? kMostDots : 1);
  return fmt::format("<g class=\"{}\"><title>{}</title><polyline points=\"{}\"/>{}</g>\n",
                     line.css_class, escape_briefly(line.label, 100), places,
                     featured || dotted ? draw_marks(line, x, y, dotted) : "");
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

std::string draw_chart(const Chart& chart) {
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
  std::string svg = draw_grid(x, y);
  for (size_t i = chart.lines.size(); i-- > 0;) svg += draw_line(chart, i, x, y);
  return fmt::format(
      "<figure class=\"chart\"><figcaption>{0}{1}</figcaption>\n"
      "<svg role=\"img\" aria-label=\"{0}\" viewBox=\"0 0 {2} {3}\">{4}</svg></figure>\n",
      escape_briefly(chart.title, 100), logarithmic ? " <small>log scale</small>" : "", kChartWidth,
      kChartHeight, svg);
}

std::string chart_key() {
  std::string key;
  for (const EventLook& look : kEventLooks | std::views::drop(1)) {
    key += fmt::format(
        R"(<span class="key"><svg viewBox="0 0 16 16"><path d="M8 8{}"/></svg>{}</span>)",
        look.outline, look.name);
  }
  return key;
}

}  // namespace xtrain
