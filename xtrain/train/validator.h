#pragma once

#include <memory>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include <map>
#include "xtrain/eval/eval_task.h"
#include "xtrain/train/expression/expression_codec.h"
#include "xtrain/train/plateau.h"

namespace xtrain {

struct DevArgs {
  std::vector<Child<EvalTask>> dev_tasks{};
  std::optional<Expression> dev_combinator{};
  PlateauRules plateau{};

  void check(Problems& problems) const;
};

constexpr std::tuple kPlateauRows{
    arg("lr_decay", &PlateauRules::lr_decay,
        "Multiplies the rate on a plateau. At 1 there are no decays, and so no stop "
        "after them.")
        .above(0)
        .at_most(1),
    arg("lr_decay_times", &PlateauRules::lr_decay_times,
        "Stop at the plateau that follows this many decays.")
        .at_least(0),
    arg("patience", &PlateauRules::patience, "Checkpoints without a new best that make a plateau.")
        .at_least(1),
    arg("initial_patience", &PlateauRules::initial_patience, "The same until the first decay.")
        .at_least(1),
    arg("stop_patience", &PlateauRules::stop_patience,
        "Stop after this many checkpoints without a new best, whatever `lr_decay` is.")
        .at_least(1),
    arg("restart_trainer", &PlateauRules::restart_trainer,
        "A decay also clears the optimizer's moments and goes back to the best "
        "weights.")};

constexpr std::tuple kDevRows{
    arg("dev_tasks", &DevArgs::dev_tasks,
        "Run at each checkpoint. Their scores form one list x, and x[0] decides."),
    arg("dev_combinator", &DevArgs::dev_combinator,
        "Or this expression over x decides, higher being better: `x[0] - x[1]`."),
    include(&DevArgs::plateau, kPlateauRows)};

struct Checkpoint {
  std::vector<Score> scores;
  std::optional<double> dev_score;  // What decides; higher is better. None without dev tasks.
  Verdict verdict = Verdict::best;
  std::map<std::string, int64_t> steps_made{};  // By task, under a step schedule.
  std::string samples{};
};

// Runs a task's dev sets and says what follows from the scores.
class Validator final : public Stateful {
 public:
  Validator(const DevArgs& args, Context& context)
      : args_(args), tasks_(context.build(args.dev_tasks)), plateau_(args.plateau) {}

  // Another task's scores follow its own, with the label as their desc if they have none. Without
  // dev tasks or a combinator of its own, the mean of these judges' deciding scores decides.
  void include(const Validator& other, std::string label);
  size_t score_count() const;

  // Call it after restoring. With `may_differ`, other dev data than the saved run's is no error.
  void prepare(bool may_differ);
  // A task that fails gives NaN scores and a warning.
  std::vector<Score> evaluate(std::string_view label = "") const;
  Checkpoint judge(std::vector<Score> scores);

  bool stopped() const { return plateau_.stopped(); }
  std::optional<double> best() const { return plateau_.best(); }
  // Of the outputs of the last evaluation.
  std::string samples() const;
  double decay_factor() const { return args_.plateau.lr_decay; }

  void exchange(const State& state) override;

 private:
  double dev_score_of(std::span<const Score> scores) const;

  DevArgs args_;
  std::vector<std::shared_ptr<EvalTask>> tasks_;
  std::vector<std::pair<const Validator*, std::string>> included_;
  Plateau plateau_;
  std::string data_checksum_;
};

}  // namespace xtrain
