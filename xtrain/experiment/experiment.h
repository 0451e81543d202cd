#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "xtrain/eval/eval_task.h"
#include "xtrain/experiment/sweep.h"
#include "xtrain/models/loss_calculator.h"
#include "xtrain/nn/initializer.h"
#include "xtrain/nn/precision.h"
#include "xtrain/preproc/preproc.h"

namespace xtrain {

class TrainingRegimen;

struct ExpGlobal final : Component {
  static constexpr std::string_view kind = "set of globals";

  struct Args {
    OutputFile model_file{"{EXP_DIR}/models/{EXP}.mod"};
    OutputFile log_file{"{EXP_DIR}/logs/{EXP}.log"};
    double dropout = 0.3;
    double weight_noise = 0;
    int default_layer_dim = 512;
    Child<Initializer> param_init{"!GlorotInitializer {}"};
    Child<Initializer> bias_init{"!ZeroInitializer {}"};
    int save_num_checkpoints = 1;
    LossCombination loss_comb_method = LossCombination::sum;
    int64_t seed = 1;
    std::map<std::string, std::string> placeholders{};
    std::optional<Precision> precision{};

    void check(Problems& problems) const;
  };

  static constexpr auto spec = component<ExpGlobal>(
      "ExpGlobal", "Where an experiment writes, and the defaults that its components share.",
      arg("model_file", &Args::model_file,
          "The saved model. Its weights go in `<model_file>.data/`.")
          .may_change(),
      arg("log_file", &Args::log_file, "The log. Its JSON lines go in `<log_file>.jsonl`.")
          .may_change(),
      arg("dropout", &Args::dropout, "The default dropout rate.").at_least(0).below(1),
      arg("weight_noise", &Args::weight_noise,
          "The default deviation of noise on embeddings and LSTM weights.")
          .at_least(0),
      arg("default_layer_dim", &Args::default_layer_dim, "The default width.").at_least(1),
      arg("param_init", &Args::param_init, "The default for the parts that take a `param_init`."),
      arg("bias_init", &Args::bias_init, "The default for the parts that take a `bias_init`."),
      arg("save_num_checkpoints", &Args::save_num_checkpoints,
          "Keep so many of the best checkpoints.")
          .at_least(1),
      arg("loss_comb_method", &Args::loss_comb_method, kLossCombinationHelp),
      arg("seed", &Args::seed, "Every random choice is a function of it."),
      arg("placeholders", &Args::placeholders,
          "Values for `{NAME}` in any text. `-D NAME=VALUE` overrides them.")
          .may_change(),
      arg("precision", &Args::precision,
          "Of the factors of matrix products in training: by default, bfloat16 on a GPU and "
          "float32 on the CPU. A CPU without bfloat16 takes int16 in its place.")
          .may_change(),
      Retired{"commandline_args", "", "the command line is read by xtrain itself"},
      Retired{"truncate_dec_batches", "false", "a sentence that has ended never costs anything"});

  explicit ExpGlobal(Args args) : settings(std::move(args)) {}

  Args settings;
};

// The top-level component of a config. It only holds its parts' arguments; run_experiment() builds
// each part when it is needed.
struct Experiment final : Component {
  static constexpr std::string_view kind = "experiment";

  struct Args {
    std::string name{};
    Child<ExpGlobal> exp_global{"!ExpGlobal {}"};
    Child<PreprocRunner> preproc{};
    Child<Model> model{};
    Child<TrainingRegimen> train{};
    std::vector<Child<EvalTask>> evaluate{};
    std::map<std::string, std::string> random_search_report{};
    std::optional<std::string> initializer{};
    Child<Sweep> sweep{};

    void check(Problems& problems) const;

    const ExpGlobal::Args& globals() const { return *exp_global.args_if<ExpGlobal>(); }
  };

  static constexpr auto spec = component<Experiment>(
      "Experiment", "Preprocesses, builds a model, trains it and evaluates it.",
      arg("name", &Args::name, "Stands for `{EXP}`. In a mapping of experiments, the key gives it.")
          .required()
          .may_change(),
      arg("exp_global", &Args::exp_global, "Output files and shared defaults."),
      arg("preproc", &Args::preproc, "Makes files before anything is read."),
      arg("model", &Args::model, "The model."), arg("train", &Args::train, "How to train it."),
      arg("evaluate", &Args::evaluate, "Run on the final model; their scores are the result.")
          .may_change(Change::limit),
      arg("random_search_report", &Args::random_search_report,
          "What each `!RandomParam` drew. xtrain fills it in.")
          .may_change(),
      arg("initializer", &Args::initializer,
          "A shell command that runs before anything is read, for one experiment at a time.")
          .command()
          .may_change(),
      arg("sweep", &Args::sweep, "Makes many runs of it."),
      Retired{"status", "",
              "an experiment does what its config asks, unless its own results are there"});

  explicit Experiment(Args args) : parts(std::move(args)) {}

  Args parts;
};

// Every component that comes with xtrain.
Registry builtin_registry();

}  // namespace xtrain
