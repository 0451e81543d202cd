#include "test/train/scripted.h"

namespace xtrain::test {
namespace {

Strings verdicts_in(const Toy& toy) {
  Strings words;
  for (const nlohmann::json& record : toy.records("checkpoint")) words.push_back(record["verdict"]);
  return words;
}

}  // namespace

TEST(Runner, SendsEventsInOrder) {
  std::string names;
  for (const Event& event :
       train({"train.batcher.batch_size=16", "train.update_every=2", "train.dev_zero=true",
              "train.lr_decay=0.5", scripted("2, 1, 3")})
           .events) {
    names += event.name + " ";
  }
  EXPECT_EQ(names,
            "started checkpoint epoch batch batch update batch end epoch batch update checkpoint "
            "decay batch batch update end checkpoint finished ");
}

TEST(Runner, CheckpointsEveryFewSentencesAndAtTheEnd) {
  EXPECT_THAT(train({"train.dev_every=40"}).steps_of("checkpoint"), ElementsAre(5, 10, 12));
  EXPECT_THAT(train({"train.dev_loss_tracker.eval_every=30"}).steps_of("checkpoint"),
              ElementsAre(4, 8, 12));
  EXPECT_THAT(train({"train.dev_tasks=[]"}).steps_of("checkpoint"), ElementsAre(6, 12));
}

TEST(Runner, StopsAtTheFirstLimit) {
  EXPECT_EQ(train({"train.run_for_steps=7"}).of("update").size(), 7);
  EXPECT_EQ(train({"train.run_for_epochs=0"}).of("update").size(), 0);
  EXPECT_THAT(
      train({"train.run_for_epochs=null", "train.run_for_minutes=1e-9"}).steps_of("finished"),
      ElementsAre(0));
}

TEST(Runner, DecaysTheRateAndStopsEarly) {
  const Toy toy;
  const Trace trace = train(toy, {"train.run_for_epochs=99", "train.lr_decay=0.5",
                                  "train.lr_decay_times=2", scripted("1, 0, 2, 0, 0")});
  EXPECT_THAT(verdicts_in(toy), ElementsAre("best", "decay", "best", "decay", "stop"));
  const std::vector<Event> updates = trace.of("update");
  ASSERT_EQ(updates.size(), 30);
  EXPECT_EQ(updates[11].progress.rate, 0.01);
  EXPECT_EQ(updates[12].progress.rate, 0.005);
  EXPECT_EQ(updates[29].progress.rate, 0.0025);
  EXPECT_TRUE(trace.of("decay")[0].weights.equal(updates[11].weights));
  EXPECT_FALSE(trace.of("decay")[0].moments_are_zero);
  EXPECT_TRUE(trace.final_weights().equal(updates[17].weights));
}

TEST(Runner, ARestartGoesBackToTheBestWeightsWithZeroMoments) {
  const Trace trace = train({"train.run_for_epochs=4", "train.lr_decay=0.5",
                             "train.restart_trainer=true", scripted("1, 2, 0, 3")});
  const std::vector<Event> checkpoints = trace.of("checkpoint");
  const Event restart = trace.of("decay").at(0);
  EXPECT_FALSE(checkpoints[2].weights.equal(checkpoints[1].weights));
  EXPECT_FALSE(checkpoints[2].moments_are_zero);
  EXPECT_TRUE(restart.weights.equal(checkpoints[1].weights));
  EXPECT_TRUE(restart.moments_are_zero);
}

TEST(Runner, TheCombinatorDecidesOverAllScores) {
  const Toy toy;
  train(toy, {"train.run_for_epochs=3", scripted("5, 6, 4"),
              "train.dev_tasks.append=!ScriptedScores {scores: [2, 4, 0]}",
              "train.dev_combinator=x[0] - x[1]"});
  EXPECT_THAT(verdicts_in(toy), ElementsAre("best", "keep", "best"));
  EXPECT_THAT(error_of([] { train({"train.dev_combinator=x[1]"}); }), HasSubstr("dev_combinator"));
  EXPECT_TRUE(Recorder::events.empty());
}

TEST(Runner, ALossDecidesInItsOwnDirection) {
  const Toy toy;
  train(toy, {});
  const auto records = toy.records("checkpoint");
  EXPECT_LT(records[1]["scores"][0]["value"], records[0]["scores"][0]["value"]);
  EXPECT_THAT(verdicts_in(toy), ElementsAre("best", "best"));
}

TEST(Runner, AFailingDevTaskIsAMiss) {
  const Toy toy;
  EXPECT_THAT(train(toy, {scripted("-1, 0")}).log,
              HasSubstr("warning: dev task 0 failed: as scripted"));
  EXPECT_THAT(verdicts_in(toy), ElementsAre("keep", "best"));
}

TEST(Runner, FourBatchesToAnUpdateAreOneBatchFourTimesAsLarge) {
  // SGD, since Adam would hide a wrong scale. Dropout is on.
  const Strings common{"train.trainer=!SimpleSGDTrainer {e0: 0.3}", "train.run_for_epochs=3",
                       "train.dev_tasks=[]"};
  const Trace large = train(common + Strings{"train.batcher.batch_size=48"});
  const Trace small =
      train(common + Strings{"train.batcher.batch_size=12", "train.update_every=4"});
  EXPECT_TRUE(close_to(small.final_weights(), large.final_weights()));
  EXPECT_FALSE(close_to(large.events[0].weights, large.final_weights(), 1e-2));
}

TEST(Runner, LossCombinationsScaleTheGradient) {
  const auto move = [](const std::string& method) {
    const Trace trace = train({"train.trainer=!SimpleSGDTrainer {rescale_grads: 0}",
                               "train.run_for_steps=1", "exp_global.loss_comb_method=" + method});
    return trace.final_weights().sub(trace.events[0].weights);
  };
  EXPECT_TRUE(close_to(move("avg").mul(Toy::kBatchSize), move("sum")));
}

TEST(Runner, AppliesAPartialLastWindow) {
  const Trace trace = train({"train.update_every=5"});
  EXPECT_EQ(trace.of("batch").size(), 12);
  EXPECT_EQ(trace.of("update").size(), 3);
}

TEST(Runner, SkipsAndCountsNonFiniteUpdates) {
  const Toy toy;
  const Trace trace = train(toy, {"train.loss_calculator=!SpoiltLoss {from: 3, to: 4}"});
  EXPECT_TRUE(trace.of("update")[3].weights.equal(trace.of("update")[1].weights));
  EXPECT_TRUE(trace.final_weights().isfinite().all().item<bool>());
  EXPECT_THAT(trace.log, HasSubstr("2 of 12 updates were skipped"));
  EXPECT_EQ(toy.records("report").back()["skipped_updates"], 2);
}

TEST(Runner, GivesUpAfterTooManyNonFiniteUpdates) {
  const Toy toy;
  EXPECT_THAT(error_of<Error>([&] {
                train(toy, {"train.loss_calculator=!SpoiltLoss {from: 8, to: 99}",
                            "train.max_non_finite_updates=3"});
              }),
              HasSubstr("3 updates in a row had a non-finite loss"));
  EXPECT_EQ(TensorFile(toy / "out/toy.mod.data/weights.safetensors", kWeightsFormat)
                .table()
                .metadata.at("step"),
            "6");
}

}  // namespace xtrain::test
