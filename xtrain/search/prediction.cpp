#include "xtrain/search/prediction.h"

#include <algorithm>
#include <utility>

#include "xtrain/base/signals.h"
#include "xtrain/nn/device.h"
#include "xtrain/nn/runtime.h"
#include "xtrain/nn/tensor_memory.h"
#include "xtrain/nn/thread_settings.h"

namespace xtrain {
namespace {

// With fewer units each, threads do better to share every operation.
constexpr int64_t kLeastShare = 8;

// So many batches of about equal work.
std::vector<std::span<Example>> deal_out(std::vector<Example>& units, size_t count) {
  std::ranges::stable_sort(units, std::greater(), &Example::src_len);
  const std::vector<Example> sorted = units;
  std::vector<std::span<Example>> batches;
  for (auto next = units.begin(); batches.size() < count;) {
    const auto first = next;
    for (size_t i = batches.size(); i < sorted.size(); i += count) *next++ = sorted[i];
    batches.emplace_back(first, next);
  }
  return batches;
}

}  // namespace

std::vector<Result> Prediction::run(Inputs inputs) {
  inputs_ = std::move(inputs);
  if (limit_) {
    inputs_.items.resize(
        std::clamp<int64_t>(*limit_ - inputs_.first_index, 0, std::ssize(inputs_)));
  }
  results_.assign(inputs_.size(), {});
  for (int64_t i = 0; i < std::ssize(results_); ++i) {
    results_[i].index = inputs_.first_index + i;
    results_[i].source = std::move(inputs_.items[i].source);
  }

  const InferenceScope scope;
  std::vector<Example> units = plan();
  std::vector<std::span<Example>> batches = batcher_.cut(units, Random());
  // The longest batches go first, so that the threads finish together.
  std::ranges::stable_sort(batches, std::greater(),
                           [](std::span<Example> batch) { return batch[0].src_len; });
  // A thread with a batch of its own need not wait for the others after each operation.
  const bool can_share = compute_device().is_cpu() && is_reentrant();
  if (can_share && std::ssize(batches) < free_threads() &&
      std::ssize(units) >= kLeastShare * free_threads()) {
    batches = deal_out(units, free_threads());
  }
  if (can_share && std::ssize(batches) >= free_threads()) {
    for_each_job(std::ssize(batches), [&](int64_t number) {
      if (try_to_predict(batches[number])) batches[number] = {};
    });
  }
  for (const std::span<Example> batch : batches) {
    if (!batch.empty()) predict_in_parts_that_fit(batch);
  }
  finish();
  return std::exchange(results_, {});
}

bool Prediction::try_to_predict(std::span<const Example> batch) {
  stop_if_requested();
  return fits_in_memory([&] { predict(batch); });
}

void Prediction::predict_in_parts_that_fit(std::span<const Example> batch) {
  if (try_to_predict(batch)) return;
  if (batch.size() == 1) refuse(batch[0]);
  predict_in_parts_that_fit(batch.first(batch.size() / 2));
  predict_in_parts_that_fit(batch.subspan(batch.size() / 2));
}

void Prediction::refuse(const Example& unit) const {
  throw InputError(
      "{}:{}: the search for this source of {} tokens does not fit the free memory; lower "
      "beam_size, sample_size, max_len or crop_src_len",
      inputs_.file().string(), inputs_.items[unit.index].line, unit.src_len);
}

void Prediction::encode(size_t input, const Reader& reader, PackedIds& sources, size_t crop,
                        size_t positions) {
  if (inputs_.encode(input, reader, sources, std::min(crop, positions),
                     crop <= positions ? "crop_src_len" : "the model's positions")) {
    results_[input].status = Result::Status::cropped;
  }
}

std::pair<PackedIds, std::vector<uint64_t>> Prediction::gather(
    const PackedIds& sources, std::span<const Example> batch) const {
  std::pair<PackedIds, std::vector<uint64_t>> gathered;
  for (const Example& unit : batch) {
    gathered.first.add(sources, unit.index);
    gathered.second.push_back(inputs_.first_index + unit.index);
  }
  return gathered;
}

}  // namespace xtrain
