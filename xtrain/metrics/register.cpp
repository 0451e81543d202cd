#include "xtrain/metrics/accuracy.h"
#include "xtrain/metrics/bleu.h"
#include "xtrain/metrics/bracket_f1.h"
#include "xtrain/metrics/chrf.h"
#include "xtrain/metrics/error_rate.h"
#include "xtrain/metrics/evaluator.h"
#include "xtrain/metrics/external.h"
#include "xtrain/metrics/f_measure.h"
#include "xtrain/metrics/fast_bleu.h"
#include "xtrain/metrics/gleu.h"
#include "xtrain/metrics/sacrebleu.h"
#include "xtrain/metrics/smatch.h"
#include "xtrain/metrics/sp_bleu.h"
#include "xtrain/metrics/span_f1.h"
#include "xtrain/metrics/ter.h"
#include "xtrain/metrics/treebank.h"

namespace xtrain {

void register_metrics(Registry& registry) {
  registry.add<BLEUEvaluator>();
  registry.add<SacreBLEUEvaluator>();
  registry.add<SpBLEUEvaluator>();
  registry.add<ChrFEvaluator>();
  registry.add<WEREvaluator>();
  registry.add<CEREvaluator>();
  registry.add<SequenceAccuracyEvaluator>();
  registry.add<GLEUEvaluator>();
  registry.add<FMeasureEvaluator>();
  registry.add<FastBLEUEvaluator>();
  registry.add<TEREvaluator>();
  registry.add<SmatchEvaluator>();
  registry.add<ExternalEvaluator>();
  registry.add<TreebankEvaluator>();
  registry.add<SpanF1Evaluator>();
  registry.add<BracketEvaluator>();

  registry.add_short_name("bleu", "!BLEUEvaluator {}");
  registry.add_short_name("sacrebleu", "!SacreBLEUEvaluator {}");
  registry.add_short_name("spbleu", "!SpBLEUEvaluator {}");
  registry.add_short_name("chrf", "!ChrFEvaluator {}");
  registry.add_short_name("chrf++", "!ChrFEvaluator {word_order: 2}");
  registry.add_short_name("wer", "!WEREvaluator {}");
  registry.add_short_name("cer", "!CEREvaluator {}");
  registry.add_short_name("accuracy", "!SequenceAccuracyEvaluator {}");
  registry.add_short_name("gleu", "!GLEUEvaluator {}");
  registry.add_short_name("fmeasure", "!FMeasureEvaluator {}");
  registry.add_short_name("ter", "!TEREvaluator {}");
  for (const char* name : names_of(TreebankScore{})) {
    registry.add_short_name(name, fmt::format("!TreebankEvaluator {{score: {}}}", name));
  }
  registry.add_short_name("span_f1", "!SpanF1Evaluator {}");
  registry.add_short_name("span_f1_by_type", "!SpanF1Evaluator {by_type: true}");
  registry.add_short_name("brackets", "!BracketEvaluator {}");
  registry.add_short_name("brackets_unlabelled", "!BracketEvaluator {labelled: false}");
  registry.add_short_name("smatch", "!SmatchEvaluator {}");
  registry.add_short_name("smatch_fast", "!SmatchEvaluator {fast: true}");
  registry.add_short_name("smatch_concepts", "!SmatchEvaluator {score: concepts}");
  registry.add_short_name("smatch_reentrancies", "!SmatchEvaluator {score: reentrancies}");
  registry.add_short_name("smatch_negation", "!SmatchEvaluator {score: negation}");
  registry.add_short_name("smatch_entities", "!SmatchEvaluator {score: entities}");
  registry.add_short_name("smatch_unlabelled", "!SmatchEvaluator {score: unlabelled}");
}

}  // namespace xtrain
