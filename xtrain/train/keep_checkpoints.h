#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "xtrain/config/component.h"

namespace xtrain {

enum class KeepWhich : uint8_t { last, best };

constexpr auto names_of(KeepWhich /*unused*/) { return std::array{"last", "best"}; }

struct KeepCheckpoints final : Component {
  static constexpr std::string_view kind = "checkpoint policy";

  struct Args {
    int count = 5;
    KeepWhich which = KeepWhich::last;
    bool average = false;
  };

  static constexpr auto spec = component<KeepCheckpoints>(
      "KeepCheckpoints", "Keeps the weights of several checkpoints in `<model_file>.checkpoints/`.",
      arg("count", &Args::count, "How many.").at_least(1),
      arg("which", &Args::which, "The latest, or those with the best dev scores."),
      arg("average", &Args::average, "Make their mean the final model, in place of the best one."));

  explicit KeepCheckpoints(const Args& args) : settings(args) {}

  Args settings;
};

}  // namespace xtrain
