#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "xtrain/models/model.h"

namespace xtrain {

// What the summed loss is divided by: nothing, the batch's sentences, or the update's target
// tokens.
enum class LossCombination : uint8_t { sum, avg, token };

constexpr auto names_of(LossCombination /*unused*/) { return std::array{"sum", "avg", "token"}; }

constexpr std::string_view kLossCombinationHelp =
    "`sum` adds the sentences' losses, `avg` takes their mean in each batch, and `token` divides "
    "by the target tokens of the whole update.";

class LossCalculator : public Component {
 public:
  static constexpr std::string_view kind = "loss calculator";

  // The scalar loss, summed over the batch's sentences.
  virtual Tensor loss(const Model& model, const Batch& batch, Pass& pass) const = 0;
};

class MLELoss final : public LossCalculator {
 public:
  struct Args {};

  static constexpr auto spec = component<LossCalculator>(
      "MLELoss", "The negative log-likelihood of the reference, with the model's label smoothing.");

  Tensor loss(const Model& model, const Batch& batch, Pass& pass) const override;
};

}  // namespace xtrain
