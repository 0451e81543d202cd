#include "xtrain/optim/schedule.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace xtrain {
namespace {

constexpr std::string_view kWarmupHelp =
    "Updates over which the rate rises from zero; below 1, a share of all updates.";

bool is_share(double warmup) { return warmup > 0 && warmup < 1; }

double warmup_updates(double warmup, std::optional<int64_t> length) {
  return is_share(warmup) ? std::round(warmup * static_cast<double>(length.value())) : warmup;
}

class InverseSqrtSchedule final : public Schedule {
 public:
  struct Args {
    double warmup = 4000;
  };

  static constexpr auto spec = component<Schedule>(
      "InverseSqrtSchedule", "Rises to the full rate, then falls as √(warmup / update).",
      arg("warmup", &Args::warmup, kWarmupHelp).at_least(0));

  explicit InverseSqrtSchedule(const Args& args) : warmup_(args.warmup) {}

  double factor(int64_t update, std::optional<int64_t> planned) const override {
    const double ratio =
        static_cast<double>(update) / std::max(1.0, warmup_updates(warmup_, planned));
    return std::min(ratio, 1 / std::sqrt(ratio));
  }

  bool needs_plan() const override { return is_share(warmup_); }

 private:
  double warmup_;
};

// Warms up linearly, then falls along some curve to `final_factor` at the end of the run.
class FiniteSchedule : public Schedule {
 public:
  struct Args {
    double warmup = 0.1;
    std::optional<int64_t> steps{};
    double final_factor = 0;
  };

  explicit FiniteSchedule(const Args& args) : args_(args) {}

  double factor(int64_t update, std::optional<int64_t> planned) const final {
    const auto now = static_cast<double>(update);
    const double warmup = warmup_updates(args_.warmup, end(planned));
    if (now <= warmup) return now / warmup;
    // `final_factor` is reached just after the last update, so that none is wasted at rate zero.
    const double span = std::max(1.0, static_cast<double>(end(planned).value()) + 1 - warmup);
    return std::lerp(args_.final_factor, 1.0, curve(std::min(1.0, (now - warmup) / span)));
  }

  bool needs_plan() const final { return !args_.steps; }
  std::optional<int64_t> end(std::optional<int64_t> planned) const final {
    return args_.steps ? args_.steps : planned;
  }

 private:
  // The decay curve, which falls from 1 to 0 as `progress` goes from 0 to 1.
  virtual double curve(double progress) const = 0;

  Args args_;
};

constexpr auto finite_spec(std::string_view tag, std::string_view help) {
  using Args = FiniteSchedule::Args;
  return component<Schedule>(
      tag, help, arg("warmup", &Args::warmup, kWarmupHelp).at_least(0),
      arg("steps", &Args::steps, "Its length in updates. By default the run's.").at_least(1),
      arg("final_factor", &Args::final_factor, "The share of the full rate at the end.")
          .at_least(0)
          .at_most(1));
}

class LinearSchedule final : public FiniteSchedule {
 public:
  static constexpr auto spec =
      finite_spec("LinearSchedule", "Rises to the full rate, then falls in a straight line.");

  using FiniteSchedule::FiniteSchedule;

 private:
  double curve(double progress) const override { return 1 - progress; }
};

class CosineSchedule final : public FiniteSchedule {
 public:
  static constexpr auto spec =
      finite_spec("CosineSchedule", "Rises to the full rate, then falls along half a cosine wave.");

  using FiniteSchedule::FiniteSchedule;

 private:
  double curve(double progress) const override {
    return (1 + std::cos(progress * std::numbers::pi)) / 2;
  }
};

}  // namespace

void register_schedules(Registry& registry) {
  registry.add<InverseSqrtSchedule>();
  registry.add<LinearSchedule>();
  registry.add<CosineSchedule>();
}

}  // namespace xtrain
