#include "test/support/program.h"
#include "xtrain/text/line_reader.h"

namespace xtrain::test {
namespace {

// The bytes of every file in the folder.
std::map<Path, std::string> snapshot(const Scratch& folder) {
  std::map<Path, std::string> files;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder.path())) {
    files[entry.path()] = entry.is_regular_file() ? read_file(entry.path()) : "";
  }
  return files;
}

class Outputs : public testing::Test {
 protected:
  void SetUp() override {
    static const Toy kTrained;
    static const Outcome kRun = xtrain(kTrained, toy_command());
    ASSERT_THAT(kRun, exits(0));
    copy(kTrained / "out", toy / "out", std::filesystem::copy_options::recursive);
  }

  Outcome predict(const Strings& options) const {
    return xtrain(toy, Strings{"predict", "out/toy.mod", "-i", "dev.src"} + options);
  }

  Toy toy;
};

}  // namespace

TEST_F(Outputs, OfACommandNeverReplaceWhatItReads) {
  const auto before = snapshot(toy);
  for (const char* name : {"dev.src", "out/toy.mod", "out/toy.mod.data/weights.safetensors"}) {
    EXPECT_THAT(predict({"-o", name, "--overwrite"}), exits(2, "would overwrite the input"));
  }
  const Strings redirected{"/bin/sh", "-c", R"(exec "$@" < dev.src)", "sh"};
  EXPECT_THAT(
      Program(toy.path(), {.arguments = {"predict", "out/toy.mod", "-o", "dev.src", "--overwrite"},
                           .launcher = redirected})
          .wait(),
      exits(2, "would overwrite the input"));
  EXPECT_THAT(xtrain(toy, {"report", "out", "-o", "out/toy.log", "--overwrite"}),
              exits(2, "the input"));
  EXPECT_TRUE(snapshot(toy) == before);
}

TEST_F(Outputs, OfACommandReplaceOthersFilesOnlyWhenAsked) {
  const auto before = snapshot(toy);
  EXPECT_THAT(predict({"-o", "train.trg"}), exits(2, "xtrain did not write it"));
  EXPECT_THAT(predict({"-o", "out/toy.hyp"}), exits(2, "belongs to the run out/toy.mod"));
  EXPECT_THAT(xtrain(toy, {"report", "out", "-o", "train.src"}), exits(2, "train.src"));
  EXPECT_TRUE(snapshot(toy) == before);
  EXPECT_THAT(predict({"-o", "train.trg", "--overwrite"}), exits(0));
  EXPECT_THAT(predict({"-o", "train.trg"}), exits(0));
  EXPECT_EQ(toy.read("train.trg"), toy.read("out/toy.hyp"));
}

TEST_F(Outputs, ThatEndInGzAreGzip) {
  ASSERT_THAT(predict({"-o", "hyp.gz"}), exits(0));
  ASSERT_THAT(xtrain(toy, toy_command({"evaluate.0.hyp_file=own.gz", "evaluate.0.desc=again"})),
              exits(0));
  for (const char* name : {"hyp.gz", "own.gz"}) {
    EXPECT_THAT(toy.read(name), testing::StartsWith("\x1f\x8b"));
    EXPECT_EQ(read_text(toy / name), toy.read("out/toy.hyp"));
  }
}

TEST_F(Outputs, ToStandardOutputByNameAreAppended) {
  toy.write("all", "earlier\n");
  ASSERT_THAT(Program(toy.path(), {.arguments = {"predict", "out/toy.mod", "-i", "dev.src", "-o",
                                                 "/dev/stdout"},
                                   .launcher = {"/bin/sh", "-c", R"(exec "$@" >> all)", "sh"}})
                  .wait(),
              exits(0));
  EXPECT_EQ(toy.read("all"), "earlier\n" + toy.read("out/toy.hyp"));
}

TEST_F(Outputs, OfOneRunAreNotAnothers) {
  const std::string log = toy.read("out/toy.log");
  const std::string hyp = toy.read("out/toy.hyp");
  EXPECT_THAT(xtrain(toy, toy_command({"exp_global.model_file=other.mod"})),
              exits(2, "toy.log is not replaced, since it belongs to the run out/toy.mod"));
  EXPECT_THAT(xtrain(toy, toy_command({"exp_global.model_file=other.mod",
                                       "exp_global.log_file=other.log"})),
              exits(2, "toy.hyp is not replaced"));
  EXPECT_EQ(toy.read("out/toy.log"), log);
  EXPECT_EQ(toy.read("out/toy.hyp"), hyp);
}

TEST_F(Outputs, OfAnExperimentWithoutTrainingSpareAModelThatIsThere) {
  ASSERT_THAT(xtrain(toy, {"average", "out/toy.mod", "out/toy.mod", "-o", "mean.mod"}), exits(0));
  const std::string weights = toy.read("mean.mod.data/weights.safetensors");
  EXPECT_THAT(
      xtrain(toy, toy_command({"name=mean", "exp_global.model_file=mean.mod", "train=null"})),
      exits(2, "holds a model"));
  EXPECT_TRUE(toy.read("mean.mod.data/weights.safetensors") == weights);
}

TEST_F(Outputs, OfADryRunChangeNothing) {
  const Strings preprocessed = toy_command(
      {R"(preproc=!PreprocRunner {overwrite: true, tasks: !PreprocFilter {in_files: [train.src, train.trg],
            out_files: [short.src, short.trg], specs: !SentenceFiltererLength {max_all: 4}}})",
       "train.src_file=short.src", "train.trg_file=short.trg"});
  toy.write("short.src", "mine\n");
  const auto before = snapshot(toy);
  for (const Strings& command :
       {toy_command(), preprocessed, toy_command({"sweep=!Sweep {seeds: [1, 2]}"})}) {
    const Outcome outcome = xtrain(toy, command + Strings{"--settings=pretend", "--overwrite"});
    EXPECT_THAT(outcome, exits(0, "WER"));
    EXPECT_TRUE(snapshot(toy) == before);
  }
}

TEST_F(Outputs, AreNotGivenUpForAnUnclearVariable) {
  const std::string weights = toy.weights();
  const auto run_with = [&](const std::string& variable) {
    return Program(toy.path(), {toy_command({"train.trainer.alpha=0.5"}), "", {variable}}).wait();
  };
  EXPECT_THAT(run_with("OVERWRITE_LOG=no"), exits(2, "other settings"));
  EXPECT_THAT(run_with("OVERWRITE_LOG=never"), exits(2, "must be 1 or 0"));
  EXPECT_THAT(run_with("XNMT_SETTINGS=debug"), exits(2, "other settings"));
  EXPECT_TRUE(toy.weights() == weights);
  EXPECT_THAT(run_with("OVERWRITE_LOG=1"), exits(0));
  EXPECT_FALSE(toy.weights() == weights);
}

TEST(NewRun, SparesWhatAnotherProgramLeftAtItsOutputs) {
  for (const char* name : {"out/toy.mod", "out/toy.log", "out/toy.log.jsonl", "out/toy.hyp"}) {
    const Toy toy;
    toy.write(name, "three days of work\n");
    EXPECT_THAT(xtrain(toy, toy_command()), AllOf(exits(2, name), exits(2, "--overwrite")));
    EXPECT_EQ(toy.read(name), "three days of work\n");
  }
}

TEST(Check, FindsOutputsThatClash) {
  const Toy toy;
  const auto check = [&](const Strings& settings) {
    return xtrain(toy, Strings{"check", "toy.yaml"} + set(settings));
  };
  EXPECT_THAT(check({"evaluate.0.hyp_file=out/toy.mod"}), exits(2, "written twice"));
  EXPECT_THAT(check({"evaluate.0.hyp_file=out/toy.mod.data/weights.safetensors"}),
              exits(2, "written twice"));
  EXPECT_THAT(check({"evaluate.0.hyp_file=train.src"}), exits(2, "would overwrite"));
  EXPECT_THAT(check({"evaluate.0.hyp_file=hyp", "sweep=!Sweep {seeds: [1, 2]}"}),
              exits(2, "put {EXP} in its name"));
  EXPECT_THAT(
      check({"evaluate.append=!DecodingEvalTask {src_file: train.src, hyp_file: out/toy.hyp}"}),
      exits(2, "a hyp_file of its own"));
  EXPECT_THAT(check({"train.dev_tasks=!AccuracyEvalTask {src_file: train.src, ref_file: train.trg, "
                     "hyp_file: out/toy.hyp}"}),
              exits(0));
}

}  // namespace xtrain::test
