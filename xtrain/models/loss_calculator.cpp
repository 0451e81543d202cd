#include "xtrain/models/loss_calculator.h"

#include <ATen/core/Tensor.h>

namespace xtrain {

Tensor MLELoss::loss(const Model& model, const Batch& batch, Pass& pass) const {
  return model.negative_log_likelihood(batch, pass);
}

}  // namespace xtrain
