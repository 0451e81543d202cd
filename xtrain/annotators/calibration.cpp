#include "xtrain/annotators/calibration.h"

#include <algorithm>
#include <cmath>

namespace xtrain {
namespace {

double log_odds_of(double log_prob) {
  constexpr double kSurest = -1e-12;
  constexpr double kLeastSure = -30;
  const double bounded =
      std::isnan(log_prob) ? kLeastSure : std::clamp(log_prob, kLeastSure, kSurest);
  return bounded - std::log(-std::expm1(bounded));
}

double logistic(double log_odds) { return 1 / (1 + std::exp(-log_odds)); }

}  // namespace

Calibration::Calibration(Weighted& owner, Context& context) {
  const auto name_method = [](const std::string& /*stored*/) { return "Platt\n"; };
  if (context.keep_unless_empty(".calibration", name_method).empty()) return;
  ParameterGroup& group = owner.parameters("calibration");
  line_ = group.declare("line", {2}, {});
  group.set_owners_factor(0);
  group.mark_as_addition();
  group.allocate_zeros();
}

bool Calibration::is_fitted() const { return can_be_fitted() && line_[0].item<double>() != 0; }

// Newton's method, from a flat line. A weak prior keeps the line finite where all outcomes agree.
void Calibration::fit(std::span<const Outcome> outcomes) const {
  constexpr int kSteps = 50;
  constexpr double kLeastSlope = 0.01;
  std::vector<std::pair<double, bool>> points;
  for (const auto& [log_prob, is_right] : outcomes)
    points.emplace_back(log_odds_of(log_prob), is_right);
  double slope = 0;
  double intercept = 0;
  for (int step = 0; step < kSteps; ++step) {
    double d_slope = slope - 1;
    double d_intercept = intercept;
    double xx = 1;
    double x1 = 0;
    double ones = 1;
    for (const auto& [x, is_right] : points) {
      const double p = logistic((slope * x) + intercept);
      const double error = p - (is_right ? 1 : 0);
      d_slope += error * x;
      d_intercept += error;
      xx += p * (1 - p) * x * x;
      x1 += p * (1 - p) * x;
      ones += p * (1 - p);
    }
    const double determinant = (xx * ones) - (x1 * x1);
    slope -= std::clamp(((ones * d_slope) - (x1 * d_intercept)) / determinant, -0.5, 0.5);
    intercept -= std::clamp(((xx * d_intercept) - (x1 * d_slope)) / determinant, -1.0, 1.0);
  }
  line_.detach()[0].fill_(std::max(slope, kLeastSlope));
  line_.detach()[1].fill_(intercept);
}

std::vector<double> Calibration::confidences(std::span<const double> log_probs) const {
  const double slope = is_fitted() ? line_[0].item<double>() : 1;
  const double intercept = is_fitted() ? line_[1].item<double>() : 0;
  std::vector<double> all;
  for (const double log_prob : log_probs)
    all.push_back(log_prob == 0 ? 1 : logistic((slope * log_odds_of(log_prob)) + intercept));
  return all;
}

}  // namespace xtrain
