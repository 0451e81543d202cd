#include "xtrain/models/model.h"

#include "xtrain/models/loss_calculator.h"
#include "xtrain/models/transformer.h"

namespace xtrain {

void register_models(Registry& registry) {
  registry.add<Transformer>();
  registry.add<MLELoss>();
}

}  // namespace xtrain
