#include "xtrain/experiment/run_experiment.h"

#include "xtrain/base/child_process.h"
#include "xtrain/base/log.h"
#include "xtrain/base/process.h"
#include "xtrain/base/profile.h"
#include "xtrain/base/strings.h"
#include "xtrain/experiment/earlier_run.h"
#include "xtrain/experiment/fine_tuning.h"
#include "xtrain/experiment/model_files.h"
#include "xtrain/experiment/model_tags.h"
#include "xtrain/experiment/other_ranks.h"
#include "xtrain/experiment/preprocessing.h"
#include "xtrain/experiment/run_outputs.h"
#include "xtrain/experiment/training_files.h"
#include "xtrain/ranks/ranks.h"
#include "xtrain/train/runner.h"

namespace xtrain {
namespace {

// Computes RunSetup::schedule_stretch: a run at any rung follows the learning-rate schedule of the
// last rung.
double schedule_stretch_of(const CheckedExperiment& run) {
  if (!run.sweep || run.sweep->rules->rungs.empty()) return 1;
  const Sweep::Args& rules = *run.sweep->rules;
  const Node* limit = run.config.find_path(rules.rung_limit);
  if (limit == nullptr || (limit->key != "run_for_epochs" && limit->key != "run_for_steps"))
    return 1;
  const auto last = static_cast<double>(rules.rungs.back());
  return last / parse_number<double>(limit->text).value_or(last);
}

// An experiment's components, built and with their data read.
class BuiltExperiment {
 public:
  BuiltExperiment(const CheckedExperiment& experiment, Start start, Ranks* ranks)
      : files_{experiment.args.globals().model_file.path},
        only_evaluates_(start == Start::evaluate),
        context_(Random(experiment.args.globals().seed),
                 start != Start::afresh
                     ? std::optional(Context::Saved{files_.data(), only_evaluates_})
                     : std::nullopt) {
    const Experiment::Args& args = experiment.args;
    const std::optional<SweepPoint>& sweep = experiment.sweep;
    for (const auto& [path, value] : args.random_search_report) {
      log::info("Drew {}: {}", path, value);
    }
    choose_precision(args.globals().precision);
    context_.set_training_files(find_training_files(args));
    context_.build(args.model);
    if (!only_evaluates_) regimen_ = context_.build(args.train);
    eval_tasks_ = context_.build(args.evaluate);
    if (regimen_ && start == Start::afresh) expect_all_to_be_trained();
    if (only_evaluates_) {
      load_own_weights();
    } else {
      load_inherited_weights(context_);
    }
    assign_source_tags(files_, experiment.config, context_);
    if (regimen_) regimen_->optimizer().assign_rates(parameter_groups(context_));
    if (ranks != nullptr && !only_evaluates_)
      process_group_ = gather_process_group(*ranks, experiment, context_);
    setup_ = {.files = files_,
              .json_log = with_suffix(args.globals().log_file.path, ".jsonl"),
              .random = context_.random(),
              .groups = parameter_groups(context_),
              .kept_files = context_.kept_files(),
              .stateful = context_.built<Stateful>(),
              .varied_settings = args.random_search_report,
              .process_group = process_group_.get(),
              .schedule_stretch = schedule_stretch_of(experiment)};
    if (sweep) setup_.varied_settings.insert(sweep->values.begin(), sweep->values.end());
    if (sweep && sweep->seed)
      setup_.varied_settings["exp_global.seed"] = std::to_string(*sweep->seed);
    const auto prepare_evaluation = [&] {
      Checksum unused;
      for (const auto& task : eval_tasks_) task->prepare(unused);
    };
    if (!regimen_) {
      prepare_evaluation();
      return;
    }
    runner_.emplace(*regimen_, setup_);
    runner_->open(start == Start::resume, prepare_evaluation);
  }

  const KeptFiles& kept_files() const { return setup_.kept_files; }

  void expect_limits_ahead(const EarlierRun& earlier) const {
    if (runner_) earlier.expect_limits_ahead(*regimen_, runner_->step(), runner_->seconds());
  }

  Results run(const std::string& name) {
    Results results{name};
    if (runner_) {
      runner_->run();
      results.updates = runner_->step();
      results.dev_score = regimen_->stage().validator().best();
    } else if (only_evaluates_) {
      const Results before = read_results(files_).value();
      results.updates = before.updates;
      results.dev_score = before.dev_score;
    } else {
      save_weights(files_.weights(), WeightCopy::alias(setup_.groups), setup_.kept_files, 0);
    }
    const InPhase phase(Phase::evaluation);
    if (!eval_tasks_.empty()) log::info("Evaluating {}", name);
    for (const auto& task : eval_tasks_) {
      for (Score& score : task->run()) {
        log::info("{}", score.describe());
        results.scores.push_back(std::move(score));
      }
    }
    return results;
  }

 private:
  void expect_all_to_be_trained() const {
    const Limits limits = regimen_->stage().limits();
    if (limits.run_for_epochs == 0 || limits.run_for_steps == 0) return;
    std::vector<const InferenceModel*> models;
    for (const TrainingTask* task : regimen_->tasks()) models.push_back(task->model());
    if (std::ranges::count(models, nullptr) > 0) return;
    for (const Named<Model>& model : context_.built<Model>())
      model.object->expect_training(context_, models);
  }

  void load_own_weights() const {
    const TensorFile weights(files_.weights(), kWeightsFormat);
    verify_kept_files(weights, files_.data());
    load_weights(weights, files_.weights(), parameter_groups(context_));
  }

  ModelFiles files_;
  bool only_evaluates_;
  Context context_;
  std::shared_ptr<TrainingRegimen> regimen_;
  std::vector<std::shared_ptr<EvalTask>> eval_tasks_;
  std::unique_ptr<ProcessGroup> process_group_;
  RunSetup setup_;
  std::optional<Runner> runner_;
};

void make_files(const CheckedExperiment& experiment, const Registry& registry,
                const EarlierRun& earlier) {
  const Experiment::Args& args = experiment.args;
  if (!args.initializer && !args.preproc) return;
  const InPhase phase(Phase::data);
  const ProcessLock turn;  // A lock, since parallel experiments often make the same files.
  if (const int status = args.initializer ? BackgroundCommand(*args.initializer).wait() : 0;
      status != 0) {
    throw Error("the initializer failed with status {}: {}", status, *args.initializer);
  }
  run_preprocessing(experiment, registry, earlier.has_same_raw_files());
}

Results report_finished(const std::string& name, const ModelFiles& files) {
  log::info("{} is already finished; --overwrite runs it again", name);
  Results results = read_results(files).value();
  results.name = name;
  return results;
}

}  // namespace

Results run_experiment(const CheckedExperiment& experiment, const Registry& registry,
                       bool overwrite, Ranks* ranks) {
  const std::string& name = experiment.args.name;
  const ModelFiles files{experiment.args.globals().model_file.path};
  const Path& log_file = experiment.args.globals().log_file.path;
  // Reporting writes nothing, so it takes no lock and works on a read-only folder.
  if (exists(files.results()) && EarlierRun(experiment, registry, overwrite).is_up_to_date()) {
    return report_finished(name, files);
  }

  const RunLock lock(files);
  const EarlierRun earlier(experiment, registry, overwrite);
  const RunOutputs outputs(experiment, earlier, overwrite);
  log::Transcript transcript;
  if (earlier.is_continued()) {
    outputs.claim_model_and_logs();
    transcript.append_to(log_file);
  }
  try {
    make_files(experiment, registry, earlier);
    const EarlierRun::Inputs inputs = earlier.read_inputs();
    const Start start = earlier.decide_start(inputs);
    if (start == Start::report) {
      earlier.save_record(inputs, start);
      return report_finished(name, files);
    }
    // Nothing of an earlier run is touched until this one has read its data and is sure to start.
    BuiltExperiment built(experiment, start, ranks);
    built.expect_limits_ahead(earlier);
    const auto describe_model = [&] {
      save_model_description(files, experiment.config, built.kept_files());
      earlier.save_record(inputs, start);
    };
    if (start == Start::afresh) {
      clear_earlier_run(files, log_file);
      outputs.claim_model_and_logs();
      transcript.append_to(log_file);
    }
    // A run that only evaluates has no state, so it keeps its old results until the new ones are
    // saved: they alone mark the model as this run's.
    if (start != Start::evaluate) {
      std::filesystem::remove(files.results());
      describe_model();
    }
    Results results = built.run(name);
    outputs.note_the_rest();
    save_results(files, results);
    if (start == Start::evaluate) describe_model();
    return results;
  } catch (const std::exception& error) {
    log::write(log::Level::failure, error.what());
    throw;
  }
}

}  // namespace xtrain
