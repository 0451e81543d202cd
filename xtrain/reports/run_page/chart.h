#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "xtrain/reports/page.h"

namespace xtrain {

enum class ChartEvent : uint8_t { none, best, decay, revert };

struct ChartPoint {
  double x;
  double y;
  ChartEvent event = ChartEvent::none;
};

struct ChartLine {
  std::string label;
  std::string css_class;
  std::span<const ChartPoint> points;  // Finite, in order of x, and at least one.
};

struct Chart {
  std::string title;
  std::vector<ChartLine> lines{};   // The first is drawn on top.
  bool dotted = false;              // Each point gets a dot and a tooltip, if there are few.
  bool may_be_logarithmic = false;  // So that one run which blows up does not flatten the others.
};

// The data for chart.html. Its size does not grow with the number of points.
PageData lay_out_chart(const Chart& chart);

// Round numbers, evenly spaced, from at most `low` to at least `high`.
std::vector<double> nice_ticks(double low, double high, double least_step = 0);

// About `most` points: both ends, and the lowest and highest of each stretch, so that spikes stay.
std::vector<ChartPoint> thin_points(std::span<const ChartPoint> points, size_t most);

}  // namespace xtrain
