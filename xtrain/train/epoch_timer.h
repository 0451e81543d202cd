#pragma once

#include "xtrain/base/log.h"
#include "xtrain/base/strings.h"
#include "xtrain/train/events.h"

namespace xtrain {

class EpochTimer final : public Attachment {
 public:
  struct Args {};

  static constexpr auto spec = component<Attachment>(
      "EpochTimer",
      "Logs the start and duration of each epoch, when there is more than one. Every run has one.",
      kTimesEpochs);

  void epoch_started(const Progress& progress, bool resumed) override {
    if (!resumed) start_seconds_ = progress.seconds;
    if (progress.last_epoch != 1) {
      log::info("{} epoch {}", resumed ? "Resuming" : "Starting", number(progress));
    }
  }

  void epoch_finished(const Progress& progress, const EpochResults& /*results*/) override {
    if (progress.last_epoch == 1) return;
    log::info("Epoch {} took {}", number(progress),
              format_duration(progress.seconds - start_seconds_));
  }

  void exchange(const State& state) override { state.field("start_seconds", start_seconds_); }

 private:
  static std::string number(const Progress& progress) {
    return progress.last_epoch ? fmt::format("{} of {}", progress.epoch, *progress.last_epoch)
                               : std::to_string(progress.epoch);
  }

  double start_seconds_ = 0;
};

}  // namespace xtrain
