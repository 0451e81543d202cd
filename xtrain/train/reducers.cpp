#include "xtrain/train/reducers.h"

namespace xtrain {

double value_in(const BatchStats& batch, BatchValue value) {
  if (value == BatchValue::loss) return batch.loss;
  if (value == BatchValue::sentences) return static_cast<double>(batch.sentences);
  return static_cast<double>(value == BatchValue::src_tokens ? batch.src_tokens : batch.trg_tokens);
}

void Reducer::epoch_started(const Progress& /*progress*/, bool resumed) {
  if (!resumed) result_.reset();
}

void Reducer::batch_done(const Progress& /*progress*/, const BatchStats& batch) {
  const double value = value_in(batch, args_.value);
  result_ = result_ ? fold_(*result_, value) : value;
}

void Reducer::contribute(EpochResults& results) const {
  if (result_) results[name()] = *result_;
}

void LambdaReducer::Args::check(Problems& problems) const {
  try {
    function.value().check_indices(2);
  } catch (const InputError& error) {
    problems.error("function", error.what());
  }
}

LambdaReducer::LambdaReducer(const Args& args)
    : Reducer(args.common, [function = args.function.value()](double so_far, double value) {
        return function(std::array{so_far, value});
      }) {}

void MeanReducer::epoch_started(const Progress& progress, bool resumed) {
  Reducer::epoch_started(progress, resumed);
  if (!resumed) total_size_ = 0;
}

void MeanReducer::batch_done(const Progress& progress, const BatchStats& batch) {
  Reducer::batch_done(progress, batch);
  total_size_ += size_ ? value_in(batch, *size_) : 1;
}

void MeanReducer::contribute(EpochResults& results) const {
  Reducer::contribute(results);
  if (results.contains(name())) results[name()] /= total_size_;
}

void MeanReducer::exchange(const State& state) {
  Reducer::exchange(state);
  state.field("total_size", total_size_);
}

}  // namespace xtrain
