#include "xtrain/train/training_log.h"

#include <fcntl.h>

#include <algorithm>

#include "xtrain/base/log.h"
#include "xtrain/base/strings.h"
#include "xtrain/store/score_json.h"
#include "xtrain/train/validator.h"

namespace xtrain {
namespace {

// xnmt's convention: the loss includes </s>, but words do not.
double count_words(const BatchStats& stats) {
  return static_cast<double>(stats.trg_tokens - stats.sentences);
}

}  // namespace

void TrainingLog::started(const Progress& progress) {
  board_.start(progress.step);
  json_ = File::open_for_writing(json_path_, O_APPEND);
  json_bytes_ = std::min(json_bytes_, json_->size());
  if (json_->size() > json_bytes_) json_->truncate(json_bytes_);
}

void TrainingLog::record(std::string_view event, const Progress& progress, const Json& fields) {
  Json object{{"event", event},
              {"step", progress.step},
              {"epoch", progress.epochs()},
              {"lr", progress.rate}};
  object.update(fields);
  object["elapsed"] = progress.seconds;
  const std::string line = json_text(object);
  json_.value().write(line);
  json_bytes_ += line.size();
}

void TrainingLog::epoch_started(const Progress& /*progress*/, bool resumed) {
  if (!resumed) this_epoch_ = {};
}

void TrainingLog::updated(const Progress& progress, const UpdateStats& update) {
  skipped_ += update.skipped ? 1 : 0;
  gradient_norm_ = update.gradient_norm;
  recent_ += update.batches;
  this_epoch_ += update.batches;
  recent_seconds_ += update.seconds;
  if (recent_.sentences >= settings_.report_every) report(progress);
}

void TrainingLog::report(const Progress& progress) {
  if (recent_.sentences == 0) return;
  const BatchStats& shown = settings_.accumulative ? this_epoch_ : recent_;
  const double loss = shown.loss / count_words(shown);
  std::string counted;
  for (const auto& [name, value] : shown.tallies.values())
    counted += fmt::format(", {}={:.4f}", name, value);
  log::write(
      log::Level::progress,
      fmt::format(
          "Epoch {:.4f}: train_loss/word={:.4f}{} (steps={}, lr={:.3g}, words/sec={:.0f}, time={})",
          progress.epochs(), loss, counted, progress.step, progress.rate,
          count_words(recent_) / recent_seconds_, format_duration(progress.seconds)));
  Json fields{{"loss", loss},
              {"trg_tokens_per_s", static_cast<double>(recent_.trg_tokens) / recent_seconds_},
              {"trg_tokens", recent_.trg_tokens},
              {"sentences", recent_.sentences},
              {"seconds", recent_seconds_},
              {"gradient_norm", gradient_norm_},
              {"skipped_updates", skipped_}};
  if (!counted.empty()) fields["tallies"] = shown.tallies.values();
  record("report", progress, fields);
  board_.add("train", progress.step,
             {{"loss", loss},
              {"lr", progress.rate},
              {"gradient_norm", gradient_norm_},
              {"trg_tokens_per_s", fields["trg_tokens_per_s"].get<double>()}});
  board_.add("train", progress.step, shown.tallies.values());
  recent_ = {};
  recent_seconds_ = 0;
}

void TrainingLog::epoch_finished(const Progress& progress, const EpochResults& results) {
  report(progress);
  for (const auto& [name, value] : results) {
    log::info("Epoch {} {}: {:.6g}", progress.epoch, name, value);
  }
  if (!results.empty()) record("epoch", progress, {{"results", results}});
  board_.add("epoch", progress.step, results);
}

void TrainingLog::checkpointed(const Progress& progress, const Checkpoint& checkpoint) {
  for (const Score& score : checkpoint.scores) {
    log::info("Epoch {:.4f} dev {}", progress.epochs(), score.describe());
  }
  for (const auto& [task, steps] : checkpoint.steps_made)
    log::info("{} has made {}", task, count_of(steps, "step"));
  if (checkpoint.verdict == Verdict::best) {
    log::info("{}", checkpoint.dev_score ? "Best dev score so far; saving the model"
                                         : "Saving the model");
  }
  if (checkpoint.verdict == Verdict::stop) {
    log::info("The dev score has stopped improving; stopping early");
  }
  Json fields{{"scores", scores_as_json(checkpoint.scores)},
              {"deciding_score", checkpoint.dev_score ? Json(*checkpoint.dev_score) : Json()},
              {"verdict", Codec<Verdict>::write(checkpoint.verdict).text}};
  if (!checkpoint.steps_made.empty()) fields["steps_made"] = checkpoint.steps_made;
  record("checkpoint", progress, fields);
  board_.add(progress.step, checkpoint);
}

void TrainingLog::decayed(const Progress& progress, double factor, bool restarted) {
  log::info("Multiplied the learning rate by {}, to {:.3g}{}", factor, progress.rate,
            restarted ? "; restarting from the best weights" : "");
}

void TrainingLog::saving() {
  json_.value().sync();
  board_.sync();
}

void TrainingLog::finished(const Progress& progress) {
  report(progress);
  if (skipped_ > 0) log::warn("{} of {} were skipped", skipped_, count_of(progress.step, "update"));
}

void TrainingLog::exchange(const State& state) {
  state.field("json_bytes", json_bytes_);
  board_.exchange(state.within("tensorboard"));
  recent_.exchange(state.within("recent"));
  state.field("recent_seconds", recent_seconds_);
  state.field("gradient_norm", gradient_norm_);
  state.field("skipped", skipped_);
  this_epoch_.exchange(state.within("this_epoch"));
}

}  // namespace xtrain
