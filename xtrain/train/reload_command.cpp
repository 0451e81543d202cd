#include "xtrain/train/reload_command.h"

#include <chrono>
#include <thread>

#include "xtrain/base/log.h"
#include "xtrain/base/stopwatch.h"

namespace xtrain {

void ReloadCommand::launch(int64_t epochs_done) {
  unread_epoch_ = epochs_done;
  // Trimmed, since a YAML block ends in a line break that would cut the argument off.
  process_ = std::make_unique<BackgroundCommand>(
      fmt::format("{} --epoch {}", trim(command_), epochs_done));
}

void ReloadCommand::run_first() {
  launch(0);
  expect_success(process_->wait());
  unread_epoch_.reset();
}

void ReloadCommand::relaunch() {
  if (unread_epoch_) launch(*unread_epoch_);
}

ReloadCommand::Files ReloadCommand::collect() {
  if (!unread_epoch_) return Files::unchanged;
  const std::optional<int> status = wait_ ? process_->wait() : process_->poll();
  if (!status) return Files::being_written;
  expect_success(*status);
  return Files::fresh;
}

void ReloadCommand::expect_success(int status) const {
  if (status == 0) return;
  throw Error(
      "reload_command failed with status {}: {} --epoch {}\nRun xtrain again to continue once it "
      "is mended",
      status, trim(command_), unread_epoch_.value());
}

void ReloadCommand::finish() {
  if (!unread_epoch_) return;
  constexpr double kGraceSeconds = 2;
  if (wait_) process_->wait();
  for (const Stopwatch waited; !process_->poll() && waited.seconds() < kGraceSeconds;) {
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  if (const std::optional<int> status = process_->poll(); status != 0) {
    log::warn("the last reload_command {}; training did not need its files",
              status ? fmt::format("failed with status {}", *status) : "was stopped");
  }
  process_.reset();
}

}  // namespace xtrain
