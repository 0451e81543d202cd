#include "xtrain/models/model.h"

#include "xtrain/models/composite_loss.h"
#include "xtrain/models/default_translator.h"
#include "xtrain/models/distillation_loss.h"
#include "xtrain/models/ensemble.h"
#include "xtrain/models/labelers.h"
#include "xtrain/models/language_model.h"
#include "xtrain/models/lexical_translator.h"
#include "xtrain/models/loss_calculator.h"
#include "xtrain/models/min_risk_loss.h"
#include "xtrain/models/transformer.h"

namespace xtrain {

void Model::expect_tag(const std::optional<std::string>& tag, const Inputs& inputs,
                       std::string_view option, OutputKind output) const {
  if (output == OutputKind::annotation) {
    if (tag) throw InputError("{} is for translators", option);
    return;
  }
  source_tags_.expect_fit(tag, inputs, option);
  expect_known_tag(tag, src_reader());
}

void register_models(Registry& registry) {
  registry.add<Transformer>();
  registry.add<DefaultTranslator>();
  registry.add<SeqLabeler>();
  registry.add<SequenceClassifier>();
  registry.add<LanguageModel>();
  registry.add<EnsembleTranslator>();
  registry.add<LexicalTranslator>();
  registry.add<MLELoss>();
  registry.add<MinRiskLoss>();
  registry.add<DistillationLoss>();
  registry.add<CompositeLoss>();
}

}  // namespace xtrain
