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

  // Runs the command with `--epoch 0` and waits for it.
  void run_first();
  void launch(int64_t epochs_done);
  // After resuming, restarts a command that was running at the save: its files may be incomplete.
  void relaunch();

  enum class Files : uint8_t { unchanged, being_written, fresh };
  // Returns the state of the files, after waiting for the command if `wait` is set. Throws if the
  // command failed.
  Files collect();

  // Gives a running command time to end after training, so that it leaves no half-written files.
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
