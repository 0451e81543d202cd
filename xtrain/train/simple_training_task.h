#pragma once

#include <memory>
#include <string>

#include "xtrain/models/loss_calculator.h"
#include "xtrain/train/training_task.h"

namespace xtrain {

class SimpleTrainingTask final : public TrainingTask {
 public:
  struct Args {
    Child<Model> model{};
    FeedArgs feed{};
    Child<LossCalculator> loss_calculator{"!MLELoss {}"};
    Limits limits{};
    int64_t dev_every = 0;
    DevArgs dev{};
    std::string name = "{EXP}";
    Child<TrainLossTracker> train_loss_tracker{"!TrainLossTracker {}"};
    Child<DevLossTracker> dev_loss_tracker{"!DevLossTracker {}"};

    int64_t dev_every_epochs = 1;

    // Returns 0 if checkpoints are counted in epochs instead.
    int64_t sentences_between_checkpoints() const;
    void check(Problems& problems) const;
  };

  static constexpr auto spec = component<TrainingTask>(
      "SimpleTrainingTask",
      "One model, its corpus and its dev sets. `!SimpleTrainingRegimen` takes the same arguments.",
      arg("model", &Args::model, "What to train.").or_ref("model").required(),
      include(&Args::feed, kFeedRows),
      arg("loss_calculator", &Args::loss_calculator, "What to minimise."),
      include(&Args::limits, kLimitRows),
      arg("dev_every", &Args::dev_every, "Sentences between checkpoints; 0 for each epoch's end.")
          .at_least(0),
      arg("dev_every_epochs", &Args::dev_every_epochs, "Or epochs between checkpoints.")
          .at_least(1),
      include(&Args::dev, kDevRows),
      arg("name", &Args::name, "What the log calls it.").may_change(),
      arg("train_loss_tracker", &Args::train_loss_tracker, "How the training loss is reported."),
      arg("dev_loss_tracker", &Args::dev_loss_tracker, "Another way to give `dev_every`."));

  SimpleTrainingTask(const Args& args, Context& context);

  BatchFeed& feed() override { return feed_; }
  Validator& validator() override { return validator_; }
  const Limits& limits() const override { return args_.limits; }
  const TrainLossTracker::Args& reporting() const override { return reporting_; }
  const std::string& name() const override { return args_.name; }

  const InferenceModel* model() const override { return model_.get(); }

  Tensor loss(const Batch& batch, Pass& pass) const override;

  bool checkpoint_due() const override;
  void note_checkpoint() override;

  void exchange(const State& state) override;

 private:
  Args args_;
  std::shared_ptr<Model> model_;
  std::shared_ptr<LossCalculator> loss_calculator_;
  BatchFeed feed_;
  Validator validator_;
  TrainLossTracker::Args reporting_;
  int64_t dev_every_;
  // The sentences and epochs done at the last checkpoint.
  int64_t checked_sentences_ = 0;
  int64_t checked_epochs_ = 0;
};

}  // namespace xtrain
