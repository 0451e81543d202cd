#include "xtrain/train/validator.h"

#include <algorithm>
#include <cmath>

#include "xtrain/base/log.h"
#include "xtrain/base/outside_failure.h"
#include "xtrain/base/profile.h"

namespace xtrain {

void DevArgs::check(Problems& problems) const {
  for (const Child<EvalTask>& task : dev_tasks) {
    if (!task.has(kGivesNoScore)) continue;
    problems.error("dev_tasks",
                   fmt::format("!{} gives no score, so it cannot be a dev task", task.tag()));
  }
  if (dev_tasks.empty()) {
    if (dev_combinator) problems.error("dev_combinator", "dev_combinator needs dev_tasks");
    if (plateau.lr_decay < 1) problems.warn("lr_decay", "decay needs a dev score; add dev_tasks");
    if (plateau.stop_patience) {
      problems.warn("stop_patience", "stopping early needs a dev score; add dev_tasks");
    }
  }
  if (plateau.lr_decay < 1) return;
  if (plateau.restart_trainer) {
    problems.warn("restart_trainer", "restart_trainer has no effect unless lr_decay is below 1");
  }
  if (plateau.patience > 1 || plateau.initial_patience) {
    problems.warn(plateau.initial_patience ? "initial_patience" : "patience",
                  "patience has no effect unless lr_decay is below 1; to stop early without decay, "
                  "use stop_patience");
  }
}

void Validator::include(const Validator& other, std::string label) {
  if (!other.tasks_.empty()) included_.emplace_back(&other, std::move(label));
}

size_t Validator::score_count() const {
  size_t count = 0;
  for (const auto& task : tasks_) count += task->score_count();
  for (const auto& [other, label] : included_) count += other->score_count();
  return count;
}

void Validator::prepare(bool may_differ) {
  Checksum data;
  for (const auto& task : tasks_) task->prepare(data);
  if (!data_checksum_.empty() && data_checksum_ != data.hex() && !may_differ) {
    throw InputError(
        "the files of dev_tasks have changed since this run started, so its scores would not "
        "compare. Put them back, or start again with --overwrite");
  }
  data_checksum_ = data.hex();
  if (!tasks_.empty() && score_count() == 0) throw InputError("the dev_tasks give no score");
  try {
    if (args_.dev_combinator) args_.dev_combinator->check_indices(score_count());
  } catch (const InputError& error) {
    throw InputError("dev_combinator: {}", error.what());
  }
}

std::vector<Score> Validator::evaluate(std::string_view label) const {
  const InPhase phase(Phase::evaluation);
  std::vector<Score> scores;
  for (size_t i = 0; i < tasks_.size(); ++i) {
    try {
      std::ranges::move(tasks_[i]->run(), std::back_inserter(scores));
    } catch (const OutsideFailure&) {
      throw;
    } catch (const Error& error) {
      log::warn("dev task {} failed: {}", i, error.what());
      scores.insert(scores.end(), tasks_[i]->score_count(),
                    {.metric = "failed", .value = NAN, .text = "failed"});
    }
  }
  for (Score& score : scores) {
    if (score.desc.empty()) score.desc = label;
  }
  for (const auto& [other, its_label] : included_) {
    std::ranges::move(other->evaluate(its_label), std::back_inserter(scores));
  }
  return scores;
}

std::string Validator::samples() const {
  std::string text;
  for (const auto& task : tasks_) text += task->samples();
  for (const auto& [other, label] : included_) text += other->samples();
  return text;
}

double Validator::dev_score_of(std::span<const Score> scores) const {
  if (args_.dev_combinator) {
    std::vector<double> x;
    for (const Score& score : scores) x.push_back(score.value);
    return (*args_.dev_combinator)(x);
  }
  if (!tasks_.empty()) return scores[0].higher_is_better ? scores[0].value : -scores[0].value;
  double sum = 0;
  for (const auto& [other, label] : included_) {
    sum += other->dev_score_of(scores.first(other->score_count()));
    scores = scores.subspan(other->score_count());
  }
  return sum / static_cast<double>(included_.size());
}

Checkpoint Validator::decide(std::vector<Score> scores) {
  if (score_count() == 0) return {};
  if (scores.size() < score_count())
    throw Error("a dev task gave fewer scores than it had announced");
  const double dev_score = dev_score_of(scores);
  if (!std::isfinite(dev_score)) {
    log::warn("the deciding dev score is {}, which counts as a miss", dev_score);
  }
  return {std::move(scores), dev_score, plateau_.decide(dev_score)};
}

void Validator::exchange(const State& state) {
  plateau_.exchange(state);
  state.field("data_checksum", data_checksum_);
}

}  // namespace xtrain
