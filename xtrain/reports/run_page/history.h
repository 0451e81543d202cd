#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "xtrain/reports/run_page/chart.h"
#include "xtrain/store/results.h"

namespace xtrain {

struct Curve {
  // In the order of the page.
  enum class Kind : uint8_t { loss, dev_score, rate, speed, gradient_norm, tally };

  Kind kind;
  std::string title;
  std::vector<ChartPoint> points{};
};

// What a run's JSON log says.
struct History {
  std::vector<Curve> curves;
  std::optional<double> updates;
  std::optional<double> seconds;
  std::optional<double> dev_score;  // The deciding score of the best checkpoint.
  std::string dev_metric;           // The first that was measured there.
  size_t lost_losses = 0;           // Reports whose loss was no finite number.
};

// Skips lines that are no records, such as a last one that a kill cut off.
History parse_history(std::string_view json_lines);

struct StoredScore {
  std::string name;  // "las", or with a description "las (test)". Unique in its list.
  std::optional<double> value;
  bool higher_is_better;
  std::string text;
};

// A run's final results, as the page shows them.
struct StoredResults {
  explicit StoredResults(const Results& results);

  std::vector<StoredScore> scores;
  double updates;
  std::optional<double> dev_score;
};

}  // namespace xtrain
