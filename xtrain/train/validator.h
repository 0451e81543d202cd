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
  std::optional<double> dev_score;  // The deciding score; higher is better. None without dev tasks.
  Verdict verdict = Verdict::best;
  std::map<std::string, int64_t> steps_made{};  // Updates made by each task, under a step schedule.
  std::string samples{};
};

// Scores the model on the dev sets at a checkpoint. It combines the scores into one deciding score
// (the first, or `dev_combinator` over all), and passes that to a Plateau for a verdict: new best,
// go on, decay, restart or stop.
class Validator final : public Stateful {
 public:
  Validator(const DevArgs& args, Context& context)
      : args_(args), tasks_(context.build(args.dev_tasks)), plateau_(args.plateau) {}

  // Appends another validator's scores to this one's, with `label` as their desc if they have none.
  // If this one has neither dev tasks nor a combinator, its deciding score is the mean of those of
  // the included validators.
  void include(const Validator& other, std::string label);
  size_t score_count() const;

  // Reads the dev data. Call it after restoring. Throws if the data has changed since the run was
  // saved, unless `may_differ`.
  void prepare(bool may_differ);
  // Runs the dev tasks. One that fails gives NaN scores and a warning.
  std::vector<Score> evaluate(std::string_view label = "") const;
  Checkpoint decide(std::vector<Score> scores);

  bool stopped() const { return plateau_.stopped(); }
  std::optional<double> best() const { return plateau_.best(); }
  // Sample outputs of the last evaluation.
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
