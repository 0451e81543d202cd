#include "xtrain/models/model.h"

#include "xtrain/models/composite_loss.h"
#include "xtrain/models/default_translator.h"
#include "xtrain/models/ensemble.h"
#include "xtrain/models/labelers.h"
#include "xtrain/models/language_model.h"
#include "xtrain/models/loss_calculator.h"
#include "xtrain/models/min_risk_loss.h"
#include "xtrain/models/transformer.h"

namespace xtrain {

void register_models(Registry& registry) {
  registry.add<Transformer>();
  registry.add<DefaultTranslator>();
  registry.add<SeqLabeler>();
  registry.add<SequenceClassifier>();
  registry.add<LanguageModel>();
  registry.add<EnsembleTranslator>();
  registry.add<MLELoss>();
  registry.add<MinRiskLoss>();
  registry.add<CompositeLoss>();
}

}  // namespace xtrain
