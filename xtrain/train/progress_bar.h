#pragma once

#include <array>
#include <memory>
#include <vector>

#include "xtrain/base/status_bar.h"
#include "xtrain/train/events.h"

namespace xtrain {

enum class BarStatistic : uint8_t { loss, lr, step, gradient_norm, trg_tokens_per_s };

constexpr auto names_of(BarStatistic /*unused*/) {
  return std::array{"loss", "lr", "step", "gradient_norm", "trg_tokens_per_s"};
}

class ProgressBar final : public Attachment {
 public:
  struct Args {
    std::vector<BarStatistic> stats{BarStatistic::loss};
  };

  static constexpr auto spec = component<Attachment>(
      "ProgressBar",
      "Shows each epoch's progress, rate and time left: a bar on a terminal, "
      "where every run has one, and otherwise a line at each tenth.",
      kShowsProgress, arg("stats", &Args::stats, "What to show of the latest update."));

  explicit ProgressBar(Args args) : args_(std::move(args)) {}

  void epoch_started(const Progress& progress, bool resumed) override;
  void updated(const Progress& progress, const UpdateStats& update) override;
  void epoch_finished(const Progress& /*progress*/, const EpochResults& /*results*/) override {
    bar_.reset();
  }
  void finished(const Progress& /*progress*/) override { bar_.reset(); }

 private:
  Args args_;
  std::unique_ptr<StatusBar> bar_;
  int64_t tenths_shown_ = 0;
};

}  // namespace xtrain
