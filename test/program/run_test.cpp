#include "test/support/program.h"

namespace xtrain::test {

TEST(Run, LearnsTheToyTaskAndLeavesItsFiles) {
  const Toy toy;
  toy.write_corpus("train", 1500, 1);
  const Outcome outcome = xtrain(
      toy, toy_command({"exp_global.default_layer_dim=32", "exp_global.dropout=0",
                        "train.batcher.batch_size=32", "train.run_for_epochs=8",
                        "train.trainer=!MuonTrainer {alpha: 0.01, schedule: !LinearSchedule {}}"}));
  ASSERT_THAT(outcome, exits(0));
  EXPECT_THAT(outcome.out, testing::StartsWith("Experiment | Final Scores\n"));
  EXPECT_THAT(outcome.out, HasSubstr("toy        | WER: 0.00%"));
  EXPECT_EQ(toy.read("out/toy.hyp"), toy.read("dev.trg"));
  EXPECT_EQ(toy.results()["status"], "done");
  EXPECT_EQ(toy.results()["scores"][0]["metric"], "wer");
  EXPECT_THAT(toy.read("out/toy.mod"),
              AllOf(HasSubstr("{EXP_DIR}/out/{EXP}.mod"), HasSubstr("lr_decay_times: 3")));
}

TEST(Run, TheSameSeedAndThreadCountGiveTheSameBytes) {
  // Large enough for every operation to use both threads.
  const auto weights = [](const std::string& seed) {
    const Toy toy;
    toy.write_corpus("train", 600, 1);
    EXPECT_THAT(
        xtrain(toy, Strings{"toy.yaml", "--threads", "2", "--seed", seed} +
                        set({"exp_global.default_layer_dim=64", "train.run_for_epochs=1",
                             "train.batcher.batch_size=200", "train.trainer=!MuonTrainer {}"})),
        exits(0));
    return toy.weights();
  };
  const std::string first = weights("5");
  EXPECT_TRUE(weights("5") == first);
  EXPECT_FALSE(weights("6") == first);
}

TEST(Run, TrainsAlikeOnTheReference) {
  const auto dev_loss = [](const std::string& kernels) {
    const Toy toy;
    EXPECT_THAT(Program(toy.path(), {toy_command(), "", {"XTRAIN_KERNELS=" + kernels}}).wait(),
                exits(0, kernels == "aten" ? "ATen kernels" : ""));
    return toy.records("checkpoint").back()["scores"][0]["value"].get<double>();
  };
  EXPECT_NEAR(dev_loss("aten"), dev_loss("fused"), 1e-3);
}

TEST(Run, TakesFilesHoweverTheyWereSaved) {
  const Toy clean;
  ASSERT_THAT(xtrain(clean, toy_command()), exits(0));
  const Toy messy;
  for (const char* name : {"toy.yaml", "vocab", "train.src", "train.trg", "dev.src", "dev.trg"}) {
    std::string text = "\uFEFF";
    for (const char letter : messy.read(name)) {
      text += letter == '\n' ? "\r\n" : std::string{letter};
    }
    messy.write(name, gzip(text.substr(0, text.size() - 2)));
  }
  ASSERT_THAT(xtrain(messy, toy_command()), exits(0));
  EXPECT_TRUE(messy.weights() == clean.weights());
  EXPECT_EQ(messy.results(), clean.results());
}

TEST(Run, FindsBadDataAndUnwritablePathsBeforeTraining) {
  for (const char* name : {"train.trg", "dev.trg"}) {
    const Toy toy;
    toy.write(name, "A\ncaf\xe9\n");
    const Outcome outcome = xtrain(toy, toy_command());
    EXPECT_THAT(outcome, exits(2, std::string(name) + ":2: invalid UTF-8"));
    EXPECT_THAT(outcome.err, Not(HasSubstr("Starting epoch")));
  }
  const Outcome outcome = xtrain(Toy(), toy_command({"evaluate.0.hyp_file=vocab/hyp"}));
  EXPECT_THAT(outcome, exits(1, "vocab"));
  EXPECT_THAT(outcome.err, Not(HasSubstr("Starting epoch")));
}

TEST(Run, TheQuickStartWorksOnAFewWords) {
  const Scratch scratch;
  EXPECT_THAT(
      xtrain(scratch,
             Strings{Path(XTRAIN_SOURCE_DIR) / "examples/g2p.yaml", "--threads", "1", "-D",
                     "OUT=out", "-D",
                     "LEXICON=" +
                         scratch.write("lexicon", "ab A B\nba B A\naa A A\nbb B B\n").string()} +
                 set({"preproc.tasks.0.dev_words=1", "preproc.tasks.0.test_words=1"})),
      exits(0, "  ->  "));
}

TEST(Run, InScoreModeWritesScoresAndComparesNothing) {
  const Toy toy;
  toy.write("list", "7 ||| A B\n7 ||| C\n\n");
  const Outcome outcome = xtrain(
      toy,
      toy_command({"evaluate.0.ref_file=list",
                   "evaluate.0.inference=!AutoRegressiveInference {mode: score, ref_file: list}"}));
  EXPECT_THAT(outcome.out, HasSubstr("Not evaluated"));
  EXPECT_THAT(toy.read("out/toy.hyp"),
              testing::MatchesRegex("7 ... A B ... score=-[0-9.]+\n7 ... C ... score=-[0-9.]+\n"));
}

TEST(Run, TakesAGzippedFileForAMissingOne) {
  const Toy toy;
  toy.write("train.src.gz", gzip(toy.read("train.src")));
  remove(toy / "train.src");
  EXPECT_THAT(xtrain(toy, toy_command()), exits(0, "Training on 48 pairs"));
}

}  // namespace xtrain::test
