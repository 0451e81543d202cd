#pragma once

#include <ATen/core/Tensor.h>
#include <vector>
#include "xtrain/nn/tensor.h"
#include "xtrain/text/token.h"

namespace xtrain::ops {

// Groups of a table's rows, one after another.
struct Bags {
  // Ends a bag, whose sum is to be multiplied by `scale`.
  void end_bag(float scale) {
    owners.resize(ids.size(), static_cast<int32_t>(scales.size()));
    scales.push_back(scale);
  }

  Tokens ids;
  std::vector<int32_t> owners;  // The bag of each id.
  std::vector<float> scales;
};

// [bags, dim]: the scaled sum of each bag's rows.
Tensor sum_bags(const Tensor& table, const Bags& bags);

}  // namespace xtrain::ops
