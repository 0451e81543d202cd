#pragma once

#include <cstdint>
#include <span>

#include "xtrain/kernels/dropout_mask.h"
#include "xtrain/kernels/rows.h"

namespace xtrain::kernels {

// One head of one sentence, read in place from packed rows.
struct Head {
  ConstRows queries;
  ConstRows keys;
  ConstRows values;
  size_t query_count;
  size_t key_count;
  size_t dim;
  bool causal;
  DropoutMask mask;  // On the attention weights.
};

struct HeadGradients {
  Rows queries;
  Rows keys;
  Rows values;
};

// Rows of attention weights are padded to whole vectors.
constexpr size_t weight_stride(size_t key_count) { return (key_count + 15) / 16 * 16; }

// `weights` receives query_count * weight_stride(key_count) numbers for the backward pass.
void attend(const Head& head, Rows out, float* weights);
void attend_backward(const Head& head, const float* weights, ConstRows d_out,
                     const HeadGradients& gradients);

// All heads of one query over chosen rows of a cache, each row holding keys, then values.
void attend_cached(const float* query, ConstRows cache, std::span<const int32_t> rows, size_t heads,
                   size_t dim, float* out);

}  // namespace xtrain::kernels
