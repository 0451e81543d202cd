#pragma once

#include "xtrain/data/batch.h"
#include "xtrain/data/reader.h"
#include "xtrain/parts/sequence.h"

namespace xtrain {

class Embedder : public Component {
 public:
  static constexpr std::string_view kind = "embedder";

  // [rows, dim]. `factors` has further ids for each token.
  virtual Tensor embed(TokenSpan ids, std::span<const Tokens> factors, const Packing& rows,
                       Pass& pass) const = 0;
  // Throws an InputError unless it can embed all that the reader gives.
  virtual void serve(Reader& reader) const = 0;
};

void register_embedders(Registry& registry);

}  // namespace xtrain
