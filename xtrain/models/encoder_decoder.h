#pragma once

#include <ATen/core/Tensor.h>
#include "xtrain/models/model.h"
#include "xtrain/nn/tensor.h"

namespace xtrain {

// A translator that shows its states, so that a layer such as copying can stand on it. Its
// decodings give hidden() and source().
class EncoderDecoder : public Generator {
 public:
  static constexpr std::string_view kind = "encoder-decoder";

  struct Trace {
    Tensor source;     // [source tokens, dim]
    Tensor hidden;     // [target tokens, dim]
    Tensor log_probs;  // [target tokens, vocabulary]
    double label_smoothing;
  };

  // Along the batch's targets.
  virtual Trace trace(const Batch& batch, Pass& pass) const = 0;
};

}  // namespace xtrain
