#include "xtrain/pretrained/caching_encoder.h"

#include <ATen/ops/cat.h>

#include <algorithm>

namespace xtrain {

int64_t CachingEncoder::fixed_states() const {
  const auto is_fixed = [](const auto& own) {
    return std::ranges::all_of(own, &ParameterGroup::frozen);
  };
  return std::ranges::find_if_not(groups_, is_fixed) - groups_.begin();
}

std::vector<Tensor> CachingEncoder::states(const PackedIds& sentences, const Packing& rows,
                                           int64_t count, Pass& pass) const {
  const int64_t fixed = pass.is_training() ? fixed_states() : 0;
  if (fixed <= 1) return TransformerEncoder::states(sentences, rows, count, pass);
  const Range wanted{state_count() - count, state_count()};
  const Range cached{std::min(wanted.first, fixed - 1), fixed};
  const Tensor side_by_side = cache_.states(sentences, [&](const PackedIds& unknown) {
    Pass without_dropout = Pass::evaluation();
    return at::cat(compute(cached, unknown, Packing(unknown.offsets), without_dropout), 1);
  });
  return extend(wanted, side_by_side.chunk(cached.end - cached.first, 1), fixed, rows, pass);
}

}  // namespace xtrain
