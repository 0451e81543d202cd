#include "xtrain/parts/sequence.h"

#include <ATen/ops/cat.h>

#include "xtrain/nn/ops.h"
#include "xtrain/parts/attenders.h"
#include "xtrain/parts/auto_regressive_decoder.h"
#include "xtrain/parts/bridges.h"
#include "xtrain/parts/embedders.h"
#include "xtrain/parts/lstm_transducers.h"
#include "xtrain/parts/scorers.h"
#include "xtrain/parts/transducers.h"
#include "xtrain/parts/transforms.h"

namespace xtrain {
namespace {

// Indices of the first `taken` of each `factor` rows. Past a sentence's end it gives rows.rows(),
// which stands for padding.
std::vector<int32_t> rows_in_groups(const Packing& rows, int64_t factor, int64_t taken) {
  std::vector<int32_t> chosen;
  for (int64_t sentence = 0; sentence < rows.sentences(); ++sentence) {
    const int64_t end = rows.offset(sentence + 1);
    for (int64_t first = rows.offset(sentence); first < end; first += factor) {
      for (int64_t row = first; row < first + taken; ++row) {
        chosen.push_back(static_cast<int32_t>(row < end ? row : rows.rows()));
      }
    }
  }
  return chosen;
}

}  // namespace

Sequence Sequence::ending_at_last_row(const Tensor& values, const Packing& rows) {
  std::vector<int32_t> last(rows.sentences());
  for (int64_t i = 0; i < rows.sentences(); ++i) {
    last[i] = static_cast<int32_t>(rows.offset(i + 1) - 1);
  }
  const Tensor state = ops::gather_rows(values, last);
  return {values, rows, {{state, state}}};
}

Sequence Sequence::folded(int64_t factor) const {
  if (factor == 1) return *this;
  const Tensor with_zeros = at::cat({values, values.new_zeros({1, values.size(1)})});
  return {ops::gather_rows(with_zeros, rows_in_groups(rows, factor, factor))
              .view({-1, factor * values.size(1)}),
          rows.shortened(factor), finals};
}

Sequence Sequence::thinned(int64_t factor) const {
  return {ops::gather_rows(values, rows_in_groups(rows, factor, 1)), rows.shortened(factor),
          finals};
}

Tensor Width::of(const Tensor& x) const {
  if (x.size(1) == value_) return x;
  throw InputError("{} is {}, but what it is given is {} wide", path_, value_, x.size(1));
}

void register_parts(Registry& registry) {
  register_initializers(registry);
  register_embedders(registry);
  register_transforms(registry);
  register_transducers(registry);
  register_lstm_transducers(registry);
  register_attenders(registry);
  register_bridges(registry);
  registry.add<Softmax>();
  registry.add<AutoRegressiveDecoder>();
}

}  // namespace xtrain
