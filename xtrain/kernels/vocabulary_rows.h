#pragma once

#include <cstdint>

#include "xtrain/kernels/rows.h"

// Kernels over rows as wide as a vocabulary.
namespace xtrain::kernels {

// losses[row] = (1 - smoothing) * -log p(target) + smoothing * mean of -log p, where p is
// softmax(logits + bias). The logits are overwritten: if d_bias is given, by the loss's gradient,
// which is also added to d_bias.
void cross_entropy(Block block, Rows logits, const float* bias, const int32_t* targets,
                   float smoothing, float* losses, float* d_bias);

// The k largest elements of a row, largest first, the earlier column winning a tie. Places that
// nothing fills (minus infinity and NaN are passed over) get minus infinity.
void top_k(const float* row, size_t width, size_t k, float* values, int64_t* columns);

// Like cross_entropy(), for two passes over the same targets (R-Drop): the block counts pairs of
// adjacent rows. The loss of a pair's first row also has `weight` times KL(p || q) + KL(q || p).
void paired_cross_entropy(Block block, Rows logits, const float* bias, const int32_t* targets,
                          float smoothing, float weight, float* losses, float* d_bias);

void log_softmax(Block block, Rows scores);

void fill(float* row, size_t width, float value);

}  // namespace xtrain::kernels
