#pragma once

#include <fmt/format.h>

#include <limits>

#include "test/support/tensors.h"
#include "test/support/toy.h"
#include "xtrain/eval/eval_task.h"
#include "xtrain/experiment/run_experiment.h"
#include "xtrain/models/loss_calculator.h"
#include "xtrain/nn/model_weights.h"
#include "xtrain/train/regimen.h"

// Components that steer and watch a training run inside the test's process.
namespace xtrain::test {

// Gives the next score of its list each time it runs. A negative one makes it fail.
class ScriptedScores final : public EvalTask, public Stateful {
 public:
  struct Args {
    std::vector<double> scores{};
  };
  static constexpr auto spec =
      component<EvalTask>("ScriptedScores", "A script.", arg("scores", &Args::scores, "In turn."));
  explicit ScriptedScores(Args args) : args_(std::move(args)) {}

  void prepare(Checksum& /*data*/) override {}
  std::vector<Score> run() override {
    const double score = args_.scores.at(runs_++);
    if (score < 0) throw Error("as scripted");
    return {{.metric = "scripted", .value = score}};
  }
  size_t score_count() const override { return 1; }
  void exchange(const State& state) override { state.field("runs", runs_); }

 private:
  Args args_;
  size_t runs_ = 0;
};

// The usual loss, but not a number for the batches `from` up to `to`, counted from 1.
class SpoiltLoss final : public LossCalculator {
 public:
  struct Args {
    int from = 0;
    int to = 0;
  };
  static constexpr auto spec = component<LossCalculator>(
      "SpoiltLoss", "Fails.", arg("from", &Args::from, "First."), arg("to", &Args::to, "Last."));
  explicit SpoiltLoss(const Args& args) : args_(args) {}

  Tensor loss(const Model& model, const Batch& batch, Pass& pass) const override {
    ++calls_;
    return MLELoss()
        .loss(model, batch, pass)
        .mul(calls_ >= args_.from && calls_ <= args_.to ? NAN : 1);
  }

 private:
  Args args_;
  mutable int calls_ = 0;
};

struct Event {
  std::string name;
  Progress progress;
  Tensor weights;
  bool moments_are_zero;
};

// Notes every event in `events`, with the weights and moments as they then are.
class Recorder final : public Attachment {
 public:
  struct Args {
    Child<Model> model{};
    Child<Optimizer> trainer{};
  };
  static constexpr auto spec = component<Attachment>(
      "Recorder", "Watches.", arg("model", &Args::model, "Whose weights.").or_ref("model"),
      arg("trainer", &Args::trainer, "Whose moments.").or_ref("train.trainer"));
  Recorder(const Args& args, Context& context)
      : model_(context.build(args.model)), optimizer_(context.build(args.trainer)) {}

  void started(const Progress& now) override { note("started", now); }
  void epoch_started(const Progress& now, bool resumed) override {
    note(resumed ? "resumed" : "epoch", now);
  }
  void batch_done(const Progress& now, const BatchStats& /*batch*/) override { note("batch", now); }
  void updated(const Progress& now, const UpdateStats& /*update*/) override { note("update", now); }
  void epoch_finished(const Progress& now, const EpochResults& /*results*/) override {
    note("end", now);
  }
  void checkpointed(const Progress& now, const Checkpoint& /*checkpoint*/) override {
    note("checkpoint", now);
  }
  void decayed(const Progress& now, double /*factor*/, bool /*restarted*/) override {
    note("decay", now);
  }
  void finished(const Progress& now) override { note("finished", now); }

  static inline std::vector<Event> events;

 private:
  void note(const char* name, const Progress& now) const {
    const Optimizer::Slot& slot = optimizer_->slots().at(0);
    const bool zero =
        slot.updates == 0 && std::ranges::none_of(slot.moments, [](const Tensor& moment) {
          return moment.any().item<bool>();
        });
    events.push_back({name, now, slot.group.object->weights().clone(), zero});
  }

  std::shared_ptr<Model> model_;
  std::shared_ptr<Optimizer> optimizer_;
};

struct Trace {
  std::vector<Event> events;
  std::string log;

  std::vector<Event> of(std::string_view name) const {
    std::vector<Event> chosen = events;
    std::erase_if(chosen, [&](const Event& event) { return event.name != name; });
    return chosen;
  }
  std::vector<int64_t> steps_of(std::string_view name) const {
    std::vector<int64_t> steps;
    for (const Event& event : of(name)) steps.push_back(event.progress.step);
    return steps;
  }
  const Tensor& final_weights() const { return events.back().weights; }
};

inline Trace train(const Toy& toy, const Strings& settings) {
  Registry registry = builtin_registry();
  registry.add<ScriptedScores>();
  registry.add<SpoiltLoss>();
  registry.add<Recorder>();
  start_runtime(1);
  Recorder::events.clear();
  const Request request{.settings = Strings{"train.attachments=[!Recorder {}]"} + settings};
  const std::string log = log_of([&] {
    run_experiment(load_experiments(toy / "toy.yaml", request, registry).at(0), registry, false);
  });
  return {Recorder::events, log};
}

inline Trace train(const Strings& settings) { return train(Toy(), settings); }

inline std::string scripted(const std::string& scores) {
  return "train.dev_tasks=[!ScriptedScores {scores: [" + scores + "]}]";
}

}  // namespace xtrain::test
