#include "xtrain/train/frozen_weights.h"

#include <optional>

#include "xtrain/base/checksum.h"
#include "xtrain/nn/device.h"

namespace xtrain {
namespace {

std::string checksum_of_group(const ParameterGroup& group) {
  const Tensor on_host = group.weights().cpu();
  return Checksum()
      .add({static_cast<const char*>(on_host.const_data_ptr()), on_host.nbytes()})
      .hex();
}

}  // namespace

FrozenWeights::FrozenWeights(const RunSetup& setup) : model_weights_(setup.files.weights()) {
  constexpr int64_t kMostWeightsKept = 64;
  for (const Named<ParameterGroup>& group : setup.groups) {
    if (!group.object->frozen()) continue;
    if (group.object->count_weights() <= kMostWeightsKept && !group.object->is_in_bfloat16()) {
      kept_.push_back(group);
    } else {
      left_out_.push_back({group, checksum_of_group(*group.object)});
    }
  }
}

void FrozenWeights::exchange(const State& state) {
  for (const Named<ParameterGroup>& group : kept_)
    exchange_tensor(state.within("live"), group.path, group.object->weights());
  if (state.restoring()) return restore(state);
  for (auto& [group, checksum] : left_out_) state.within("frozen").field(group.path, checksum);
}

void FrozenWeights::restore(const State& state) {
  std::optional<TensorFile> model;
  for (auto& [group, checksum] : left_out_) {
    std::optional<std::string> saved;
    state.within("frozen").field(group.path, saved);
    if (saved == checksum) continue;
    if (!saved) {  // Version 1 of the state holds the weights themselves.
      exchange_tensor(state.within("live"), group.path, group.object->weights());
    } else if (exists(model_weights_) && !group.object->is_borrowed()) {
      try {
        if (!model) model.emplace(model_weights_, kWeightsFormat);
        load_group(*model, model_weights_, group.path, *group.object);
      } catch (const DamagedFile&) {
        // The error below says so. A DamagedFile would be blamed on the state.
        model.reset();
      }
    }
    checksum = checksum_of_group(*group.object);
    if (saved.value_or(checksum) == checksum) continue;
    throw InputError(
        "the frozen weights of {} are no longer in their source, and {} is missing or damaged. Put "
        "either back, or start again with --overwrite",
        group.path, model_weights_.string());
  }
}

}  // namespace xtrain
