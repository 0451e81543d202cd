#pragma once

#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>

#include "xtrain/train/events.h"
#include "xtrain/train/tensorboard_log.h"
#include "xtrain/train/trackers.h"

namespace xtrain {

// Writes reports and checkpoints to the log, to its JSON lines and to TensorBoard. The saved state
// knows how long the JSON file was, so a resumed run cuts off the records that it is about to write
// again.
class TrainingLog final : public Attachment {
 public:
  // The TensorBoard folder has the JSON file's name, with .tb for its ending.
  TrainingLog(Path json_path, const TrainLossTracker::Args& settings,
              std::map<std::string, std::string> varied_settings = {})
      : json_path_(std::move(json_path)),
        settings_(settings),
        board_(Path(json_path_).replace_extension(".tb"), std::move(varied_settings)) {}

  void started(const Progress& progress) override;
  void epoch_started(const Progress& progress, bool resumed) override;
  void updated(const Progress& progress, const UpdateStats& update) override;
  void epoch_finished(const Progress& progress, const EpochResults& results) override;
  void checkpointed(const Progress& progress, const Checkpoint& checkpoint) override;
  void decayed(const Progress& progress, double factor, bool restarted) override;
  void saving() override;
  void finished(const Progress& progress) override;
  void exchange(const State& state) override;

 private:
  void report(const Progress& progress);
  void record(std::string_view event, const Progress& progress,
              const nlohmann::ordered_json& fields);

  Path json_path_;
  TrainLossTracker::Args settings_;
  TensorBoardLog board_;
  std::optional<File> json_;
  size_t json_bytes_ = 0;
  // Totals since the last report.
  BatchStats recent_;
  double recent_seconds_ = 0;
  double gradient_norm_ = 0;
  int64_t skipped_ = 0;
  BatchStats this_epoch_;
};

}  // namespace xtrain
