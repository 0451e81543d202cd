#pragma once

#include <ATen/core/Tensor.h>

#include <functional>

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
    double r_drop = 0;
  };

  // Runs the model with teacher forcing on the batch's targets.
  virtual Trace trace(const Batch& batch, Pass& pass) const = 0;

  // The loss of a trace. In training with R-Drop, it is the mean over two traces with different
  // dropout, plus their divergence.
  Tensor traced_loss(const Batch& batch, Pass& pass,
                     const std::function<Tensor(const Trace&)>& loss_of) const;
};

}  // namespace xtrain
