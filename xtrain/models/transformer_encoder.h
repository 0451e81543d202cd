#pragma once

#include <optional>
#include <vector>

#include "xtrain/data/batch.h"
#include "xtrain/nn/transformer_stack.h"

namespace xtrain {

// Turns token ids into the input of a Transformer's stack.
struct TransformerEmbedding {
  Tensor words;                         // [vocabulary, dim]
  bool is_scaled = true;                // Whether to multiply by sqrt(dim).
  bool adds_sinusoids = false;          // Fixed positions for any length. Needs is_scaled.
  Tensor positions{};                   // [positions, dim], or undefined.
  std::optional<nn::LayerNorm> norm{};  // Applied to the sum of words and positions.
  std::vector<Tensor> factor_tables{};  // Their embeddings are added last.
  double dropout = 0;
  std::optional<nn::Linear> projection{};  // From narrower embeddings to the stack's width.

  // [rows, dim]. `factors` has further ids for each of the factor tables.
  Tensor operator()(TokenSpan ids, const Packing& rows, Pass& pass,
                    const std::vector<Tokens>& factors = {}) const;
};

// The embeddings and the layers of a Transformer's encoder.
class TransformerEncoder {
 public:
  TransformerEncoder(TransformerEmbedding embedding, nn::TransformerStack stack)
      : embedding_(std::move(embedding)), stack_(std::move(stack)) {}
  virtual ~TransformerEncoder() = default;

  // The last `count` states. State 0 is the embeddings, and state i the output of the i-th layer.
  // Each is [tokens, dim].
  virtual std::vector<Tensor> states(const PackedIds& sentences, const Packing& rows, int64_t count,
                                     Pass& pass) const;

 protected:
  struct Range {
    int64_t first;
    int64_t end;
  };

  int64_t state_count() const { return stack_.options().layers + 1; }
  // The states in `wanted`.
  std::vector<Tensor> compute(Range wanted, const PackedIds& sentences, const Packing& rows,
                              Pass& pass) const;
  // Like compute(), but continues from `known`, which ends with state `next` - 1. Any earlier
  // states in it must be wanted ones.
  std::vector<Tensor> extend(Range wanted, std::vector<Tensor> known, int64_t next,
                             const Packing& rows, Pass& pass) const;

 private:
  TransformerEmbedding embedding_;
  nn::TransformerStack stack_;
};

}  // namespace xtrain
