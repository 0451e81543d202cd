#pragma once

#include <ATen/core/Tensor.h>

#include <vector>

#include "xtrain/nn/tensor.h"
#include "xtrain/text/token.h"

namespace xtrain::ops {

// An output layer for decoding, in which each row scores only the words of one of some lists. It
// multiplies by the words of all lists at once, yet a row's result depends on its own list alone.
class ListedOutput {
 public:
  // Each list is in rising order. `bias` may be undefined.
  ListedOutput(const Tensor& weight, const Tensor& bias, std::vector<Tokens> lists);

  // [rows, words]: the log-softmax over each row's list, and minus infinity for the other words.
  Tensor log_probs(const Tensor& hidden, std::span<const int32_t> list_of_row) const;

 private:
  Tensor reference_log_probs(const Tensor& scores, std::span<const int32_t> list_of_row) const;

  int64_t width_;
  std::vector<Tokens> lists_;
  std::vector<int32_t> columns_;  // Where each listed word is in `weight_`.
  Tokens words_;
  Tensor weight_;
  Tensor bias_;
};

}  // namespace xtrain::ops
