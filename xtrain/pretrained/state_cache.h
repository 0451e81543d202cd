#pragma once

#include <ATen/core/Tensor.h>

#include <functional>
#include <map>

#include "xtrain/data/batch.h"
#include "xtrain/nn/tensor.h"

namespace xtrain {

// Caches the frozen layers' output for each sentence, in host memory. Once it is full, further
// sentences are computed each time: every epoch visits them all, so evicting would gain nothing.
class StateCache {
 public:
  using Compute = std::function<Tensor(const PackedIds& sentences)>;

  explicit StateCache(size_t bytes) : room_(bytes) {}

  // A row for each token. `compute` is given only the sentences that are not known.
  Tensor states(const PackedIds& sentences, const Compute& compute);

 private:
  std::map<Tokens, Tensor> exact_;
  // Training in 16 bits has states of its own. Else a resumed run could get other ones.
  std::map<Tokens, Tensor> rounded_;
  size_t room_;
};

}  // namespace xtrain
