#pragma once

#include "xtrain/annotators/annotator.h"
#include "xtrain/eval/eval_task.h"

namespace xtrain {

class CalibrationTask final : public EvalTask {
 public:
  struct Args {
    InputFile src_file{};
    Child<Annotator> model{};
  };
  static constexpr auto spec = component<EvalTask>(
      "CalibrationTask",
      "A dev task that makes the confidences of a `!BiaffineParser`, or else of a `!Tagger`, agree "
      "with how often it is right. Its score is the calibration error that is left, so put it "
      "after "
      "the task that is to choose the checkpoint.",
      arg("src_file", &Args::src_file, "Annotated sentences that are not trained on.").required(),
      arg("model", &Args::model, "What to calibrate.").or_ref("model").required());

  CalibrationTask(const Args& args, Context& context);

  void prepare(Checksum& data) override;
  std::vector<Score> run() override;
  size_t score_count() const override { return 1; }

 private:
  void add_outcomes(std::span<const Sentence> gold,
                    std::vector<Calibration::Outcome>& outcomes) const;

  Path file_;
  std::shared_ptr<const Annotator> model_;
  Annotator::Rating rating_;
  Sentences gold_;
};

}  // namespace xtrain
