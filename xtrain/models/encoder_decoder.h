#pragma once

#include <ATen/core/Tensor.h>
#include "xtrain/models/model.h"
#include "xtrain/nn/tensor.h"

namespace xtrain {

// A translator that exposes its encoder and decoder states, so that a layer such as a copy
// mechanism can be built on it. Its decodings implement hidden() and source().
class EncoderDecoder : public Generator {
 public:
  static constexpr std::string_view kind = "encoder-decoder";

  struct Trace {
    Tensor source;     // [source tokens, dim]
    Tensor hidden;     // [target tokens, dim]
    Tensor log_probs;  // [target tokens, vocabulary]
    double label_smoothing;
  };

  // Runs the model with teacher forcing on the batch's targets.
  virtual Trace trace(const Batch& batch, Pass& pass) const = 0;
};

}  // namespace xtrain
