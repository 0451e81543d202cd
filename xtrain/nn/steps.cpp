#include "xtrain/nn/steps.h"

#include <algorithm>
#include <numeric>

#include "xtrain/nn/ops.h"

namespace xtrain {

Steps::Steps(const Packing& rows, bool backwards)
    : sizes_(rows.longest()),
      sentences_(rows.sentences()),
      stepped_rows_(rows.rows()),
      last_rows_(rows.sentences()) {
  std::iota(sentences_.begin(), sentences_.end(), 0);
  std::ranges::stable_sort(sentences_, std::greater(), [&](int32_t i) { return rows.length(i); });
  std::vector<uint32_t> keys;
  for (int64_t step = 0; step < rows.longest(); ++step) {
    for (const int32_t sentence : sentences_) {
      if (step >= rows.length(sentence)) break;
      const int64_t row =
          backwards ? rows.offset(sentence + 1) - 1 - step : rows.offset(sentence) + step;
      last_rows_[sentence] = stepped_rows_[row] = static_cast<int32_t>(packed_rows_.size());
      packed_rows_.push_back(static_cast<int32_t>(row));
      keys.push_back(rows.sentence_key(sentence));
      ++sizes_[step];
    }
  }
  sentence_keys_ = Packing::of_keys({keys.begin(), keys.begin() + rows.sentences()});
  row_keys_ = Packing::of_keys(std::move(keys));
}

Tensor Steps::in_step_order(const Tensor& packed) const {
  return ops::gather_rows(packed, packed_rows_);
}

Tensor Steps::in_packed_order(const Tensor& stepped) const {
  return ops::gather_rows(stepped, stepped_rows_);
}

Tensor Steps::last_of_packed(const Tensor& packed) const {
  std::vector<int32_t> rows;
  for (const int32_t row : last_rows_) rows.push_back(packed_rows_[row]);
  return ops::gather_rows(packed, rows);
}

Tensor Steps::last_of_each(const Tensor& stepped) const {
  return ops::gather_rows(stepped, last_rows_);
}

}  // namespace xtrain
