#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "xtrain/config/component.h"

namespace xtrain {

// A learning-rate schedule: the factor by which the optimizer's rate is multiplied at each update.
class Schedule : public Component {
 public:
  static constexpr std::string_view kind = "schedule";

  // `update` counts from 1. `planned` is the run's length in updates, known if needs_plan().
  virtual double factor(int64_t update, std::optional<int64_t> planned) const = 0;
  virtual bool needs_plan() const = 0;
  // The update after which the factor falls no further, if there is one.
  virtual std::optional<int64_t> end(std::optional<int64_t> /*planned*/) const {
    return std::nullopt;
  }
};

void register_schedules(Registry& registry);

}  // namespace xtrain
