#include "xtrain/nn/listed_output.h"

#include <ATen/ops/full.h>

#include <limits>

#include "xtrain/kernels/vocabulary_rows.h"
#include "xtrain/nn/device.h"
#include "xtrain/nn/op_support.h"
#include "xtrain/nn/ops.h"

namespace xtrain::ops {
namespace {

constexpr float kUnlisted = -std::numeric_limits<float>::infinity();

}  // namespace

ListedOutput::ListedOutput(const Tensor& weight, const Tensor& bias, std::vector<Tokens> lists)
    : width_(weight.size(0)), lists_(std::move(lists)), columns_(width_, -1) {
  for (const Tokens& list : lists_) {
    for (const Token word : list) {
      if (columns_.at(word) >= 0) continue;
      columns_[word] = static_cast<int32_t>(words_.size());
      words_.push_back(word);
    }
  }
  weight_ = gather_rows(weight, words_);
  if (bias.defined()) bias_ = gather_rows(bias, words_);
}

Tensor ListedOutput::log_probs(const Tensor& hidden, std::span<const int32_t> list_of_row) const {
  const Tensor scores = linear(hidden, weight_, bias_);
  if (!runs_fused(scores)) return reference_log_probs(scores, list_of_row);
  Tensor all = new_rows(scores.size(0), width_);
  const kernels::ConstRows from = read_rows(scores);
  const kernels::Rows to = write_rows(all);
  for_each_block(scores.size(0), scores.size(1), [&](kernels::Block block) {
    std::vector<float> own;
    for (size_t row = block.begin; row < block.end; ++row) {
      const Tokens& list = lists_[list_of_row[row]];
      own.resize(list.size());
      for (size_t i = 0; i < list.size(); ++i) own[i] = from[row][columns_[list[i]]];
      kernels::log_softmax({0, 1, own.size()}, {own.data()});
      kernels::fill(to[row], width_, kUnlisted);
      for (size_t i = 0; i < list.size(); ++i) to[row][list[i]] = own[i];
    }
  });
  return all;
}

Tensor ListedOutput::reference_log_probs(const Tensor& scores,
                                         std::span<const int32_t> list_of_row) const {
  const Tensor mask = at::full(scores.sizes(), kUnlisted, at::kFloat);
  for (size_t row = 0; row < list_of_row.size(); ++row) {
    for (const Token word : lists_[list_of_row[row]]) write_rows(mask)[row][columns_[word]] = 0;
  }
  const Tensor listed = scores.add(to_device(mask, scores.device())).log_softmax(1);
  return listed.new_full({scores.size(0), width_}, kUnlisted)
      .index_copy_(1, index_tensor(words_, scores), listed);
}

}  // namespace xtrain::ops
