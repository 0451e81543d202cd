#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "xtrain/config/component.h"
#include "xtrain/metrics/measurement.h"
#include "xtrain/metrics/score.h"

namespace xtrain {

// Scores output lines against reference lines.
class Evaluator : public Component {
 public:
  static constexpr std::string_view kind = "evaluator";

  // `references[i]` holds every reference of `hypotheses[i]`: at least one.
  virtual Score evaluate(std::span<const std::string> hypotheses,
                         std::span<const std::vector<std::string>> references) const = 0;

  // For callers that have the lines which were translated. Few metrics look at them.
  virtual Score evaluate_with_sources(std::span<const std::string> /*sources*/,
                                      std::span<const std::string> hypotheses,
                                      std::span<const std::vector<std::string>> references) const {
    return evaluate(hypotheses, references);
  }

  // For comparing systems. `sources` may be empty. By default each sample is evaluated anew, which
  // a SummingEvaluator avoids.
  virtual Measurement measure(std::span<const std::string> sources,
                              std::span<const std::string> hypotheses,
                              std::span<const std::vector<std::string>> references) const;
};

void register_metrics(Registry& registry);

}  // namespace xtrain
