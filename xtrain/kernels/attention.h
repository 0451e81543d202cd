#pragma once

#include <cstdint>
#include <span>

#include <optional>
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
  DropoutMask mask;              // On the attention weights.
  std::optional<float> scale{};  // Of the scores; 1 / sqrt(dim) by default.
  // If not null, by_distance[key - query] is added to each score.
  const float* by_distance = nullptr;
};

struct HeadGradients {
  Rows queries;
  Rows keys;
  Rows values;
  float* by_distance = nullptr;  // The gradient is added to it.
};

// Rows of attention weights are padded to whole vectors.
constexpr size_t weight_stride(size_t key_count) { return (key_count + 15) / 16 * 16; }

// `weights` receives query_count * weight_stride(key_count) numbers for the backward pass. If it is
// null, both passes compute them for a few queries at a time, with the same result to the bit.
void attend(const Head& head, Rows out, float* weights);
void attend_backward(const Head& head, const float* weights, ConstRows d_out,
                     const HeadGradients& gradients);

// All heads of one query over chosen rows of a cache, each row holding keys, then values. Row h of
// `by_distance`, if there is one, belongs to head h, and the query stands at the last key.
void attend_cached(const float* query, ConstRows cache, std::span<const int32_t> rows, size_t heads,
                   size_t dim, float* out, std::optional<float> scale = {},
                   ConstRows by_distance = {});

}  // namespace xtrain::kernels
