#include "test/arguments/trials.h"

namespace xtrain::test {

TEST(RandomSearchReport, HoldsWhatWasDrawn) {
  Trials trials;
  const Ran ran = trials.add(
      {.model = translator("attender: !MlpAttender {hidden_dim: !RandomParam {values: [3, 5, 7]}}"),
       .more = "random_search_report: {}"});
  trials.run();
  const std::string draw = fmt::format("model.attender.hidden_dim: {}\n",
                                       ran.weights().at("model.attender.readout").shape.at(0));
  EXPECT_THAT(ran.read(".mod"), HasSubstr("random_search_report:\n  " + draw));
  EXPECT_THAT(ran.read(".log"), HasSubstr("Drew " + draw));
}

TEST(Sweep, TakesItsShareOfTheSettingsToTheNextRungOfItsLimit) {
  Trials trials;
  trials.add({.model = translator(),
              .train = tagged("SimpleTrainingRegimen", {kPairs, "dev_tasks: " + kLossOfPairs,
                                                        "batcher: !InOrderBatcher {}"}),
              .more = "sweep: !Sweep {grid: {train.trainer.e0: [0, 0.01, 0.02, 0.03]}, "
                      "rungs: [2, 3], rung_limit: train.run_for_steps, keep: 0.7}"});
  trials.run();
  for (const auto& [rate, updates] :
       std::map<std::string, int>{{"0", 2}, {"0.01", 3}, {"0.02", 3}, {"0.03", 3}}) {
    EXPECT_EQ(Ran(trials, "e0-e0=" + rate).logged("checkpoint", "step").back(), updates) << rate;
  }
}

}  // namespace xtrain::test
