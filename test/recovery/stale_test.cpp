#include "test/recovery/ordeal.h"

namespace xtrain::test {
namespace {

// It trains on the pairs of raw.src and raw.trg that have up to `longest` letters.
Strings filtering(int longest, const Strings& settings = {}) {
  return toy_command(
      Strings{fmt::format(
                  R"(preproc=!PreprocRunner {{tasks: [!PreprocFilter {{in_files: [raw.src, raw.trg],
                 out_files: [short.src, short.trg], specs: [!SentenceFiltererLength {{max_all: {}}}]}}]}})",
                  longest),
              "train.src_file=short.src", "train.trg_file=short.trg"} +
      settings);
}

class Preprocessed : public testing::Test {
 protected:
  void SetUp() override {
    toy.write("raw.src", "a b\nb c d\n");
    toy.write("raw.trg", "B A\nD C B\n");
  }

  Toy toy;
  const Strings again{"--overwrite"};
};

Strings halving_command(const std::string& grid, const std::string& rungs) {
  return toy_command({"sweep=!Sweep {grid: {" + grid + "}, rungs: " + rungs + "}"});
}

}  // namespace

TEST(Scores, FollowTheContentOfTheReferences) {
  const Finished toy(toy_command({"evaluate.0.ref_file=dev.src"}));
  const std::string weights = toy.weights();
  const auto time = last_write_time(toy / "dev.src");
  const auto score_against = [&](const std::string& references) {
    last_write_time(toy.write("new", references), time);
    rename(toy / "new", toy / "test.trg");
    EXPECT_THAT(xtrain(toy, toy_command({"evaluate.0.ref_file=test.trg"})), exits(0));
    return toy.results()["scores"][0]["value"].get<double>();
  };
  const std::string outputs = toy.read("out/toy.hyp");
  EXPECT_GE(score_against(repeat("q\n", Toy::kDevPairs)), 1);
  EXPECT_EQ(score_against(outputs), 0);
  remove_all(toy / "out/toy.mod.state");
  EXPECT_GE(score_against(repeat("q\n", Toy::kDevPairs)), 1);
  EXPECT_EQ(toy.results()["updates"], 12);
  EXPECT_TRUE(toy.weights() == weights);
}

TEST(Scores, AreNotReportedForOtherTrainingData) {
  const Finished toy(toy_command());
  toy.write_corpus("train", Toy::kTrainPairs, 7);
  EXPECT_THAT(xtrain(toy, toy_command()), exits(2, "train.src has changed"));
  remove_all(toy / "out/toy.mod.state");
  EXPECT_THAT(xtrain(toy, toy_command()), exits(2, "train.src has changed"));
}

TEST(Scores, AreNotReportedForALimitThatTheRunHasPassed) {
  const Finished toy(toy_command());
  const std::string config = toy.read("out/toy.mod");
  EXPECT_THAT(xtrain(toy, toy_command({"train.run_for_epochs=1"})), exits(2, "trained past that"));
  EXPECT_THAT(xtrain(toy, toy_command({"train.run_for_steps=11"})), exits(2, "trained past that"));
  EXPECT_EQ(toy.read("out/toy.mod"), config);
  EXPECT_THAT(xtrain(toy, toy_command()), exits(0, "already finished"));
}

TEST(InputRecord, OfALaterReleaseIsRefused) {
  const Finished toy(toy_command());
  toy.write("out/toy.mod.data/inputs.json", R"({"format_version": 2})");
  EXPECT_THAT(xtrain(toy, toy_command()), exits(2, "inputs.json is from a later release"));
}

TEST_F(Preprocessed, FilesFollowTheirInputsAndSettings) {
  ASSERT_THAT(xtrain(toy, filtering(2)), exits(0));
  EXPECT_EQ(toy.read("short.src"), "a b\n");
  ASSERT_THAT(xtrain(toy, filtering(3) + again), exits(0));
  EXPECT_EQ(toy.read("short.src"), "a b\nb c d\n");
  EXPECT_THAT(xtrain(toy, filtering(3) + again), AllOf(exits(0), Not(exits(0, "made again"))));
  toy.write("raw.src", "e e\nb c d\n");
  EXPECT_THAT(xtrain(toy, filtering(3)), exits(2, "short.src has changed"));
  ASSERT_THAT(xtrain(toy, filtering(3) + again), exits(0));
  EXPECT_EQ(toy.read("short.src"), "e e\nb c d\n");
}

TEST_F(Preprocessed, FilesOfTheUsersAreNeitherReplacedNorTakenOnTrust) {
  toy.write("short.src", "c c\n");
  toy.write("short.trg", "B A\n");
  EXPECT_THAT(xtrain(toy, filtering(2)), exits(2, "short.src is not what preproc.tasks.0 makes"));
  EXPECT_EQ(toy.read("short.src"), "c c\n");
  toy.write("short.src", "a b\n");
  EXPECT_THAT(xtrain(toy, filtering(2)), exits(0));
}

TEST_F(Preprocessed, FilesThatAFailedTaskMadeAreNotTakenForEarlierOnes) {
  const Strings lowering = toy_command({R"(preproc=!PreprocRunner {tasks: [!PreprocNormalize {
      in_files: [raw.src, raw.trg], out_files: [low.src, low.trg],
      specs: [{filenum: all, normalizers: [!NormalizerLower {}]}]}]})"});
  ASSERT_THAT(xtrain(toy, lowering), exits(0));
  const std::string source = toy.read("raw.src"), target = toy.read("raw.trg");
  toy.write("raw.src", "E\n");
  toy.write("raw.trg", "\xFF\n");
  ASSERT_THAT(xtrain(toy, lowering + again), exits(2, "raw.trg:1"));
  toy.write("raw.src", source);
  toy.write("raw.trg", target);
  ASSERT_THAT(xtrain(toy, lowering + again), exits(0));
  EXPECT_EQ(toy.read("low.src"), source);
}

TEST_F(Preprocessed, FilesAreEachRunsOwnInASweep) {
  const Strings sweep =
      filtering(2, {"sweep=!Sweep {grid: {preproc.tasks.0.specs.0.max_all: [2, 3]}}"});
  for (const char* jobs : {"1", "2"}) {
    ASSERT_THAT(xtrain(toy, sweep + again + Strings{"--jobs", jobs}), exits(0));
    for (const int longest : {2, 3}) {
      const Toy alone;
      for (const char* name : {"raw.src", "raw.trg"}) alone.write(name, toy.read(name));
      ASSERT_THAT(xtrain(alone, filtering(longest)), exits(0));
      EXPECT_TRUE(
          alone.weights() ==
          toy.read(fmt::format("out/toy-max_all={}.mod.data/weights.safetensors", longest)));
    }
  }
  EXPECT_THAT(xtrain(toy, sweep),
              AllOf(exits(0, "already finished"), Not(exits(0, "Starting epoch"))));
}

TEST(Rungs, TakeNoScoreFromAnotherRung) {
  const Finished toy(halving_command("train.trainer.alpha: [0.001, 0.02]", "[1, 3]"));
  EXPECT_THAT(xtrain(toy, halving_command("train.trainer.alpha: [0.001, 0.02]", "[2, 3]")),
              exits(2, "has no score at the rung 2"));
}

TEST(Rungs, ForgetRunsThatWereDeleted) {
  const Toy toy;
  const auto winner = [&](const char* good, const char* bad) {
    toy.write(good, toy.read("train.trg"));
    toy.write(bad, repeat("a a a a a a\n", Toy::kTrainPairs));
    for (const Path& file : files_in(toy / "out")) {
      if (file.filename().string().starts_with("toy-")) remove_all(file);
    }
    EXPECT_THAT(xtrain(toy, halving_command("train.trg_file: [one, two]", "[1, 2]")), exits(0));
    const auto rungs = nlohmann::json::parse(toy.read("out/toy.rungs.json"))["dev_scores"];
    EXPECT_EQ(rungs["2"].size(), 1);
    return rungs["2"].begin().key();
  };
  EXPECT_EQ(winner("one", "two"), "toy-trg_file=one");
  EXPECT_EQ(winner("two", "one"), "toy-trg_file=two");
}

TEST(Schedule, StretchesToARaisedLimit) {
  const Strings command = toy_command({"train.trainer.schedule=!LinearSchedule {warmup: 0}",
                                       "train.train_loss_tracker.report_every=1"});
  const Finished toy(command);
  ASSERT_THAT(xtrain(toy, command + set({"train.run_for_epochs=3"})), exits(0));
  const std::vector<nlohmann::json> reports = toy.records("report");
  ASSERT_EQ(reports.size(), 18);
  EXPECT_NEAR(reports[11]["lr"].get<double>(), 0.01 * (1 - (12.0 / 13)), 1e-9);
  EXPECT_NEAR(reports[12]["lr"].get<double>(), 0.01 * (1 - (13.0 / 19)), 1e-9);
}

TEST(Schedule, OfARunInASweepIsThatOfTheLastRung) {
  const Strings schedule = set({"train.trainer.schedule=!LinearSchedule {}"});
  const Finished swept(halving_command("train.trainer.alpha: [0.00001, 0.01]", "[1, 3]") +
                       schedule);
  const Finished alone(toy_command({"train.run_for_epochs=3"}) + schedule);
  EXPECT_TRUE(swept.read("out/toy-alpha=0.01.mod.data/weights.safetensors") == alone.weights());
}

TEST(Outputs, OfADeletedRunAreNotAnothersToReplace) {
  const Finished toy(toy_command());
  ASSERT_THAT(xtrain(toy, toy_command({"name=other"})), exits(0));
  remove(toy / "out/other.mod");
  EXPECT_THAT(xtrain(toy, toy_command({"evaluate.0.hyp_file=out/other.hyp"})),
              exits(2, "belongs to the run out/other.mod"));
}

}  // namespace xtrain::test
