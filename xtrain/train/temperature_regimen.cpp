#include "xtrain/train/temperature_regimen.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include "xtrain/base/log.h"
#include "xtrain/data/epoch.h"

namespace xtrain {

std::vector<double> temperature_weights(std::span<const int64_t> batches, double tau) {
  std::vector<double> weights;
  for (const int64_t count : batches) weights.push_back(std::pow(count, tau));
  const double total = std::reduce(weights.begin(), weights.end());
  for (double& weight : weights) weight /= total;
  return weights;
}

std::vector<std::string> temperature_table(std::span<const std::string> names,
                                           std::span<const int64_t> batches, double tau) {
  const std::vector<double> weights = temperature_weights(batches, tau);
  const auto total = static_cast<double>(std::reduce(batches.begin(), batches.end()));
  std::vector<double> epochs;
  size_t width = std::string_view("Task").size();
  for (size_t i = 0; i < batches.size(); ++i) {
    epochs.push_back(static_cast<double>(batches[i]) / (total * weights[i]));
    width = std::max(width, names[i].size());
  }
  std::vector lines{fmt::format("{:{}}  Batches   Share  Scaled  Weight  Epochs", "Task", width)};
  for (size_t i = 0; i < batches.size(); ++i) {
    lines.push_back(fmt::format("{:{}}  {:7}  {:6.4f}  {:6.0f}  {:6.4f}  {:6.2f}{}", names[i],
                                width, batches[i], static_cast<double>(batches[i]) / total,
                                std::floor((total * weights[i]) + 1e-9), weights[i], epochs[i],
                                epochs[i] == std::ranges::max(epochs) ? " *" : ""));
  }
  return lines;
}

void TemperatureMultiTaskTrainingRegimen::prepare() {
  JointRegimen::prepare();
  std::vector<std::string> names;
  for (size_t i = 0; i < task_count(); ++i) {
    if (batches_[i] == 0) batches_[i] = static_cast<int64_t>(task(i).feed().epoch().batch_count());
    names.push_back(label_of(task(i)));
  }
  for (const std::string& line : temperature_table(names, batches_, args_.tau))
    log::info("{}", line);
}

int64_t TemperatureMultiTaskTrainingRegimen::epoch_size() const {
  return std::reduce(batches_.begin(), batches_.end());
}

std::vector<TrainingTask*> TemperatureMultiTaskTrainingRegimen::window(int64_t /*step*/) {
  const std::vector<double> weights = temperature_weights(batches_, args_.tau);
  std::vector<TrainingTask*> suppliers;
  for (int64_t i = 0; i < update_every(); ++i) suppliers.push_back(&draw(draws_ + i, weights));
  return suppliers;
}

std::optional<int64_t> TemperatureMultiTaskTrainingRegimen::planned_updates() {
  return updates_within(args_.limits, epoch_size(), static_cast<double>(update_every()));
}

TrainingStage::Place TemperatureMultiTaskTrainingRegimen::place() const {
  const int64_t left = (epoch_ * epoch_size()) - draws_;
  return {epoch_, in_epoch_, epoch_ > 0 ? epoch_size() - left : 0, epoch_size(), "batches", left};
}

void TemperatureMultiTaskTrainingRegimen::begin_epoch() {
  ++epoch_;
  in_epoch_ = true;
}

bool TemperatureMultiTaskTrainingRegimen::end_epoch_if_done() {
  return place().batches_left == 0 && std::exchange(in_epoch_, false);
}

Batch TemperatureMultiTaskTrainingRegimen::next_batch(TrainingTask& own) {
  ++draws_;
  return TrainingStage::next_batch(own);
}

void TemperatureMultiTaskTrainingRegimen::exchange(const State& state) {
  JointRegimen::exchange(state);
  for (size_t i = 0; i < batches_.size(); ++i)
    state.field(fmt::format("batches_{}", i), batches_[i]);
  state.field("draws", draws_);
  state.field("epoch", epoch_);
  state.field("in_epoch", in_epoch_);
  state.field("checked_epochs", checked_epochs_);
}

}  // namespace xtrain
