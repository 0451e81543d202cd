#pragma once

#include "xtrain/search/decoding.h"

namespace xtrain {

// A generator's steps along a given output.
struct Trail {
  double log_probability() const;

  std::vector<float> scores;                  // The log-probability of each token.
  std::vector<std::vector<float>> attention;  // For each token, if the model has any.
};

enum class KeepAttention : uint8_t { no, yes };

// Decodes each source along its target, which need not end in </s>, but must not be empty.
std::vector<Trail> retrace(const Generator& model, const PackedIds& sources,
                           const PackedIds& targets, KeepAttention keep = KeepAttention::no);

// InferenceModel::log_probabilities() for a model that has them only as it decodes.
Tensor retraced_log_probabilities(const Generator& model, const Batch& batch);

}  // namespace xtrain
