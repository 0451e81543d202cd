#include <csignal>

#include "test/recovery/ordeal.h"

namespace xtrain::test {

TEST(SecondRun, IsRefusedUntilTheFirstIsDead) {
  const Toy toy;
  Program first(toy.path(), {toy_command({"train.run_for_epochs=1000000"})});
  first.await_log("Starting epoch 1");
  first.signal(SIGSTOP);
  EXPECT_THAT(xtrain(toy, toy_command()), exits(2, "another run"));
  EXPECT_THAT(xtrain(toy, toy_command() + Strings{"--overwrite"}), exits(2, "another run"));
  first.signal(SIGKILL);
  first.wait();
  EXPECT_THAT(xtrain(toy, toy_command()), exits(0));
}

TEST(FinishedRun, ReportsItsScoresWithoutItsDataOrState) {
  const Toy toy;
  const std::string table = xtrain(toy, toy_command()).out;
  const std::string log = toy.read("out/toy.log");
  remove(toy / "train.src");
  remove_all(toy / "out/toy.mod.state");
  const Outcome again = xtrain(toy, toy_command());
  EXPECT_THAT(again, exits(0, "already finished"));
  EXPECT_EQ(again.out, table);
  EXPECT_EQ(toy.read("out/toy.log"), log);
}

TEST(FinishedRun, WithAHigherLimitEndsAsALongerRunWould) {
  const Strings longest = ordeal({"train.run_for_epochs=9"});
  const Finished toy(ordeal({"train.run_for_epochs=3"}));  // Ends inside an accumulation window.
  ASSERT_THAT(xtrain(toy, ordeal({"train.run_for_epochs=9", "train.run_for_steps=7"})), exits(0));
  ASSERT_THAT(xtrain(toy, longest), exits(0, "Resuming toy after 7 updates"));
  expect_same_end(toy, Finished(longest));
}

TEST(FinishedRun, WarnsThatAScheduleOfFixedLengthHasRunOut) {
  const Strings command = toy_command({"train.trainer.schedule=!LinearSchedule {steps: 12}"});
  EXPECT_THAT(xtrain(Finished(command), command + set({"train.run_for_epochs=3"})),
              exits(0, "the schedule runs out after update 12 of about 18"));
}

TEST(ChangedConfig, IsAnErrorThatShowsTheDifference) {
  const Finished toy(toy_command());
  const std::string weights = toy.weights();
  const Strings changed = toy_command({"train.trainer.alpha=0.02"});
  EXPECT_THAT(xtrain(toy, changed), AllOf(exits(2, "train.trainer.alpha: was 0.01, is now 0.02"),
                                          exits(2, "--overwrite")));
  EXPECT_TRUE(toy.weights() == weights);
  ASSERT_THAT(xtrain(toy, changed + Strings{"--overwrite"}), exits(0));
  expect_same_end(toy, Finished(changed));
}

TEST(ChangedData, IsAnErrorThatNamesIt) {
  const Finished toy(toy_command());
  const Strings longer = toy_command({"train.run_for_epochs=3"});
  toy.write_corpus("train", Toy::kTrainPairs, 7);
  EXPECT_THAT(xtrain(toy, longer),
              AllOf(exits(2, "train.src has changed"), exits(2, "--overwrite")));
  toy.write_corpus("dev", Toy::kDevPairs, 7);
  EXPECT_THAT(xtrain(toy, longer), exits(2, "dev_tasks have changed"));
}

TEST(ChangedThreadsOrLogging, GoOn) {
  const Finished toy(toy_command());
  EXPECT_THAT(
      xtrain(toy, Strings{"toy.yaml", "--threads", "2"} +
                      set({"train.run_for_epochs=3", "train.train_loss_tracker.report_every=9"})),
      exits(0, "its bytes may differ"));
}

TEST(Overwrite, KeepsTheEarlierRunIfTheNewOneCannotStart) {
  const Finished toy(toy_command());
  const std::string weights = toy.weights();
  toy.write("train.trg", "A\n");
  EXPECT_THAT(xtrain(toy, toy_command() + Strings{"--overwrite"}), exits(2, "line for line"));
  EXPECT_TRUE(toy.weights() == weights);
}

TEST(ChangedEvaluation, RunsWithoutTrainingAgain) {
  const Toy toy;
  EXPECT_THAT(
      xtrain(toy, toy_command({"evaluate.0.eval_metrics=!ExternalEvaluator {command: exit 3}"})),
      exits(1, "status 3"));
  const std::string weights = toy.weights();
  EXPECT_THAT(xtrain(toy, toy_command()), exits(0, "WER"));
  const Outcome outcome = xtrain(toy, toy_command({"evaluate.0.eval_metrics=cer"}));
  EXPECT_THAT(outcome, AllOf(exits(0, "CER"), Not(exits(0, "Starting epoch"))));
  EXPECT_TRUE(toy.weights() == weights);
  toy.write("dev.trg", toy.read("dev.trg"));
  EXPECT_THAT(xtrain(toy, toy_command({"evaluate.0.eval_metrics=cer"})),
              exits(0, "already finished;"));
}

}  // namespace xtrain::test
