// The options that make a run faster, or tell where its time goes. Nothing here is timed.
#include <regex>

#include "test/support/program.h"
#include "test/support/toy_runs.h"
#include "xtrain/base/strings.h"
#include "xtrain/kernels/panel_product.h"

namespace xtrain::test {

TEST(Profile, HasEveryPhaseAndAddsUp) {
  const Outcome outcome = xtrain(Toy(), toy_command() + Strings{"--profile"});
  ASSERT_THAT(outcome, exits(0));
  double total = 0;
  for (const std::string phase :
       {"data", "forward", "backward", "update", "evaluation", "saving", "the rest"}) {
    std::smatch row;
    ASSERT_TRUE(
        std::regex_search(outcome.err, row, std::regex("\n  " + phase + " +[0-9.]+ s +([0-9.]+)%")))
        << phase;
    total += std::stod(row[1]);
  }
  EXPECT_NEAR(total, 100, 0.5);
}

TEST(Bfloat16, FollowsFloat32AndResumesExactly) {
  const Strings settings{kEveryUpdate, "train.trainer=!MuonTrainer {}",
                         "exp_global.default_layer_dim=64"};
  const Strings mixed = settings + Strings{"exp_global.precision=bfloat16"};
  const Toy exact;
  const Toy unbroken;
  const Toy resumed;
  ASSERT_THAT(xtrain(exact, toy_command(settings)), exits(0));
  ASSERT_THAT(xtrain(unbroken, toy_command(mixed)),
              exits(0, kernels::has_fast_bfloat16() ? ", bfloat16," : "training in int16"));
  expect_same_training(unbroken, exact, 12, 0.05);
  EXPECT_TRUE(unbroken.weights() != exact.weights());
  ASSERT_THAT(xtrain(resumed, toy_command(mixed + Strings{"train.run_for_epochs=1"})), exits(0));
  ASSERT_THAT(xtrain(resumed, toy_command(mixed)), exits(0, "Resuming"));
  EXPECT_TRUE(resumed.weights() == unbroken.weights());
}

TEST(FastPrediction, GivesTheSameLinesOnAnyThreadsAndNearlySoInInt8) {
  const Toy toy;
  // Long enough that few of its choices are close.
  ASSERT_THAT(xtrain(toy, toy_command({"train.run_for_epochs=60", "train.dev_tasks=[]"})),
              exits(0));
  const auto predict = [&](const Strings& options) {
    const Outcome outcome = xtrain(toy, Strings{"predict", "out/toy.mod", "-i", "train.src",
                                                "--set", "model.inference.write_scores=true"} +
                                            options);
    EXPECT_THAT(outcome, exits(0));
    return outcome.out;
  };
  const std::string exact = predict({"--threads", "1"});
  EXPECT_EQ(predict({"--threads", "3"}), exact);

  const std::string rounded = predict({"--precision", "int8"});
  EXPECT_NE(rounded, exact);
  int same = 0;
  for (const std::string_view line : split(rounded, '\n')) {
    same += !line.empty() && exact.find(line.substr(0, line.find("score="))) != std::string::npos
                ? 1
                : 0;
  }
  EXPECT_GE(same, Toy::kTrainPairs * 9 / 10);
}

}  // namespace xtrain::test
