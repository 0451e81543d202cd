#pragma once

#include <vector>

#include "xtrain/nn/packing.h"
#include "xtrain/nn/tensor.h"

namespace xtrain {

// The rows of a packing in the order in which a recurrent layer visits them: every sentence's first
// row, then every second row, and so on. Longer sentences come first, so the sentences still going
// at any step are the first few.
class Steps {
 public:
  explicit Steps(const Packing& rows, bool backwards = false);

  // How many rows each step has.
  const std::vector<int64_t>& sizes() const { return sizes_; }
  // The sentences' indices, longest first.
  const std::vector<int32_t>& sentences() const { return sentences_; }
  // The packed index of each row in step order.
  const std::vector<int32_t>& packed_rows() const { return packed_rows_; }

  // Keys for variational dropout, whose mask is fixed over time: one row for each of sentences(),
  // or one for each row in step order, keyed by its sentence.
  const Packing& sentence_keys() const { return sentence_keys_; }
  const Packing& row_keys() const { return row_keys_; }

  Tensor in_step_order(const Tensor& packed) const;
  Tensor in_packed_order(const Tensor& stepped) const;
  // Each sentence's last step, in the packing's order of sentences.
  Tensor last_of_each(const Tensor& stepped) const;
  Tensor last_of_packed(const Tensor& packed) const;

 private:
  std::vector<int64_t> sizes_;
  std::vector<int32_t> sentences_;
  std::vector<int32_t> packed_rows_;   // By row in step order.
  std::vector<int32_t> stepped_rows_;  // By packed row.
  std::vector<int32_t> last_rows_;
  Packing sentence_keys_{{0}};
  Packing row_keys_{{0}};
};

}  // namespace xtrain
