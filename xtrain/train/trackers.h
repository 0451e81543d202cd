#pragma once

#include <cstdint>
#include <string_view>

#include "xtrain/config/component.h"

// Two of xnmt's components that are only settings here.
namespace xtrain {

struct TrainLossTracker final : Component {
  static constexpr std::string_view kind = "train loss tracker";

  struct Args {
    bool accumulative = false;
    int64_t report_every = 1000;
  };

  static constexpr auto spec = component<TrainLossTracker>(
      "TrainLossTracker", "How the training loss is reported.",
      arg("accumulative", &Args::accumulative,
          "Average since the epoch began, not since the last report.")
          .may_change(),
      arg("report_every", &Args::report_every,
          "Sentences between reports. An epoch's end has one too.")
          .at_least(1)
          .may_change(),
      Retired{"aux_loss_per_token", "true", "only the total loss is reported"});

  explicit TrainLossTracker(const Args& args) : settings(args) {}

  Args settings;
};

struct DevLossTracker final : Component {
  static constexpr std::string_view kind = "dev loss tracker";

  struct Args {
    int64_t eval_every = 0;
  };

  static constexpr auto spec = component<DevLossTracker>(
      "DevLossTracker", "Another way to give `dev_every`.",
      arg("eval_every", &Args::eval_every, "Sentences between checkpoints; 0 for each epoch's end.")
          .at_least(0),
      Retired{"loss_comb_method", "sum", "a dev loss is always given per token"});

  explicit DevLossTracker(const Args& args) : settings(args) {}

  Args settings;
};

}  // namespace xtrain
