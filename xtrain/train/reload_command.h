#pragma once

#include <memory>
#include <optional>
#include <string>

#include "xtrain/base/process.h"
#include "xtrain/base/state.h"

namespace xtrain {

// A user's command that rewrites the training files while an epoch runs.
class ReloadCommand final : public Stateful {
 public:
  ReloadCommand(std::string command, bool wait) : command_(std::move(command)), wait_(wait) {}

  // Runs it with `--epoch 0` and waits.
  void run_first();
  void launch(int64_t epochs_done);
  // Repeats the run that the saved state had under way: it may have left its files half written.
  void relaunch();

  enum class Files : uint8_t { unchanged, being_written, fresh };
  // Waits if told to. Throws if the command failed.
  Files collect();

  // Training is over. The last run's files are not needed, but should not be left half written.
  void finish();

  void exchange(const State& state) override { state.field("unread_epoch", unread_epoch_); }

 private:
  void expect_success(int status) const;

  std::string command_;
  bool wait_;
  std::optional<int64_t> unread_epoch_;
  std::unique_ptr<BackgroundCommand> process_;
};

}  // namespace xtrain
