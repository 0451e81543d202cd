#include "xtrain/eval/eval_task.h"

#include "xtrain/eval/decoding_eval_tasks.h"
#include "xtrain/eval/guidance_tuning_task.h"
#include "xtrain/eval/loss_eval_task.h"

namespace xtrain {

void register_eval_tasks(Registry& registry) {
  registry.add<LossEvalTask>();
  registry.add<AccuracyEvalTask>();
  registry.add<DecodingEvalTask>();
  registry.add<GuidanceTuningTask>();
}

}  // namespace xtrain
