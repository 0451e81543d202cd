#include "xtrain/train/regimen.h"

#include <set>

#include "xtrain/train/epoch_timer.h"
#include "xtrain/train/progress_bar.h"
#include "xtrain/train/reducers.h"
#include "xtrain/train/simple_training_regimen.h"

namespace xtrain {
namespace {

const ReducerArgs* reducer_args(const Child<Attachment>& attachment) {
  if (const auto* args = attachment.args_if<LambdaReducer>()) return &args->common;
  if (const auto* args = attachment.args_if<MeanReducer>()) return &args->common;
  return attachment.args_if<SumReducer>();
}

}  // namespace

void RegimenArgs::check(Problems& problems) const {
  std::set<std::string> names;
  for (const Child<Attachment>& attachment : attachments) {
    const ReducerArgs* reducer = reducer_args(attachment);
    if (reducer != nullptr && !names.insert(reducer->name).second) {
      problems.error("attachments", fmt::format("two reducers are named '{}'", reducer->name));
    }
  }
}

TrainingRegimen::TrainingRegimen(const RegimenArgs& args, Context& context)
    : settings_(args),
      optimizer_(context.build(args.trainer)),
      checkpoint_policy_(context.build(args.keep_checkpoints)) {
  if (!checkpoint_policy_ && args.save_num_checkpoints > 1) {
    checkpoint_policy_ = std::make_shared<KeepCheckpoints>(
        KeepCheckpoints::Args{args.save_num_checkpoints, Shelving::best});
  }
  for (const Child<Attachment>& child : args.attachments) {
    attachments_.push_back(
        {child.blueprint()->path, context.build(child), std::string(child.tag())});
  }
}

void register_training(Registry& registry) {
  registry.add<SimpleTrainingTask>();
  registry.add<SimpleTrainingRegimen>();
  registry.add<TrainLossTracker>();
  registry.add<DevLossTracker>();
  registry.add<KeepCheckpoints>();
  registry.add<EpochTimer>();
  registry.add<ProgressBar>();
  registry.add<LambdaReducer>();
  registry.add<SumReducer>();
  registry.add<MeanReducer>();
}

}  // namespace xtrain
