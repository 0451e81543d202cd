#include "xtrain/experiment/other_ranks.h"

#include "xtrain/base/log.h"
#include "xtrain/base/signals.h"
#include "xtrain/ranks/messages.h"
#include "xtrain/train/learner.h"

namespace xtrain {
namespace {

std::unique_ptr<ProcessGroup> process_group_for(Ranks& ranks, const Context& context) {
  auto process_group = std::make_unique<ProcessGroup>(ranks, parameter_groups(context));
  for (const Named<EvalTask>& task : context.built<EvalTask>()) {
    if (SharedWork* work = task.object->shared_work()) process_group->add(task.path, *work);
  }
  return process_group;
}

// The parameter groups and their sizes, on which all ranks must agree before they exchange weights.
Message weight_layout(const Context& context) {
  Message layout = Message::array();
  for (const Named<ParameterGroup>& group : parameter_groups(context)) {
    layout.push_back({group.path, group.object->weights().numel(), group.object->frozen()});
  }
  return layout;
}

// An experiment's components on a rank that reads no file.
class Worker {
 public:
  Worker(Ranks& ranks, const Message& order, const Registry& registry)
      : args_(load_saved_experiment(order["model_file"], order["experiment"], registry)),
        context_(Random(args_.globals().seed),
                 Context::Saved{{}, true, order["kept_files"].get<KeptFiles>()}) {
    choose_precision(args_.globals().precision);
    context_.build(args_.model);
    const std::shared_ptr<TrainingRegimen> regimen = context_.build(args_.train);
    context_.build(args_.evaluate);
    if (regimen) regimen->optimizer().assign_rates(parameter_groups(context_));
    if (order["version"] != XTRAIN_VERSION || order["layout"] != weight_layout(context_)) {
      throw InputError("it builds another model than rank 0; use one xtrain and the same plugins");
    }
    process_group_ = process_group_for(ranks, context_);
    if (regimen)
      learner_.emplace(*regimen, parameter_groups(context_), context_.random(), &*process_group_);
  }

  ProcessGroup& process_group() const { return *process_group_; }

 private:
  Experiment::Args args_;
  Context context_;
  std::unique_ptr<ProcessGroup> process_group_;
  std::optional<Learner> learner_;
};

}  // namespace

std::unique_ptr<ProcessGroup> gather_process_group(Ranks& ranks,
                                                   const CheckedExperiment& experiment,
                                                   const Context& context) {
  const Message order{{"experiment", write_yaml(experiment.config)},
                      {"model_file", experiment.args.globals().model_file.path},
                      {"kept_files", context.kept_files()},
                      {"version", XTRAIN_VERSION},
                      {"layout", weight_layout(context)}};
  for (int rank = 1; rank < ranks.count(); ++rank) send_message(ranks, rank, order);
  std::vector<Message> replies(ranks.count());
  for (int rank = 1; rank < ranks.count(); ++rank) replies[rank] = receive_message(ranks, rank);
  for (int rank = 1; rank < ranks.count(); ++rank) rethrow_any_failure(replies[rank], rank);
  return process_group_for(ranks, context);
}

void dismiss_ranks(Ranks& ranks) noexcept {
  try {
    for (int rank = 1; rank < ranks.count(); ++rank) send_message(ranks, rank, nullptr);
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): they are lost already.
  }
}

void serve_rank_zero(Ranks& ranks, const Registry& registry) {
  log::show_only_warnings();
  // If this rank exited first, mpirun might kill rank 0 as it saves.
  const DeferredSignals deferred;
  std::optional<Worker> worker;
  for (Message order; !(order = receive_message(ranks, 0)).is_null();) {
    if (order.contains("work")) {
      worker.value().process_group().handle_request(order);
      continue;
    }
    Message reply;
    try {
      worker.emplace(ranks, order, registry);
    } catch (...) {
      reply = failure_message();
    }
    send_message(ranks, 0, reply);
  }
}

}  // namespace xtrain
