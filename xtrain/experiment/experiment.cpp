#include "xtrain/experiment/experiment.h"

#include "xtrain/amr/amr_parser.h"
#include "xtrain/annotators/annotator.h"
#include "xtrain/data/components.h"
#include "xtrain/experiment/unsupported.h"
#include "xtrain/metrics/evaluator.h"
#include "xtrain/parts/sequence.h"
#include "xtrain/pretrained/pretrained_seq2seq.h"
#include "xtrain/reports/reporter.h"
#include "xtrain/search/search_strategy.h"
#include "xtrain/train/regimen.h"
#include "xtrain/transducer/register.h"

namespace xtrain {

void ExpGlobal::Args::check(Problems& problems) const {
  if (!model_file.path.has_filename()) {
    problems.error("model_file", "model_file must name a file, not a folder");
  }
  if (model_file.path == log_file.path) {
    problems.error("log_file", "log_file and model_file must differ");
  }
}

void Experiment::Args::check(Problems& problems) const {
  if (sweep)
    problems.error(
        "sweep",
        "a sweep must be written in the experiment file, as a !Sweep under the experiment itself");
}

Registry builtin_registry() {
  Registry registry;
  register_data(registry);
  register_metrics(registry);
  register_preprocessing(registry);
  register_search(registry);
  register_optimizers(registry);
  register_reporters(registry);
  register_parts(registry);
  register_models(registry);
  register_annotators(registry);
  register_amr(registry);
  register_transducer(registry);
  register_pretrained(registry);
  register_eval_tasks(registry);
  register_training(registry);
  register_unsupported_tags(registry);
  registry.add<ExpGlobal>();
  registry.add<Sweep>();
  registry.add<Experiment>();
  return registry;
}

}  // namespace xtrain
