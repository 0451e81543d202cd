#pragma once

#include <vector>

#include "xtrain/models/transformer_encoder.h"
#include "xtrain/pretrained/state_cache.h"

namespace xtrain {

// An encoder whose lowest layers may be frozen. In training they run without dropout, and their
// output for each sentence is cached.
class CachingEncoder final : public TransformerEncoder {
 public:
  // For each state, the groups of weights that lie between it and the state before.
  using GroupsByState = std::vector<std::vector<const ParameterGroup*>>;

  CachingEncoder(TransformerEmbedding embedding, nn::TransformerStack stack, GroupsByState groups,
                 size_t cache_bytes)
      : TransformerEncoder(std::move(embedding), std::move(stack)),
        groups_(std::move(groups)),
        cache_(cache_bytes) {}

  std::vector<Tensor> states(const PackedIds& sentences, const Packing& rows, int64_t count,
                             Pass& pass) const override;

 private:
  // How many states, from the embeddings up, training cannot change.
  int64_t fixed_states() const;

  GroupsByState groups_;
  mutable StateCache cache_;  // Only training touches it.
};

}  // namespace xtrain
