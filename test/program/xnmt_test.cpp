#include "test/support/program.h"

namespace xtrain::test {

TEST(XnmtFlags, ForDyNetGetANote) {
  EXPECT_THAT(xtrain(Toy(), Strings{"--dynet-mem", "1000", "--dynet-gpu", "--backend=torch"} +
                                toy_command()),
              AllOf(exits(0, "note: --dynet-mem has no effect"),
                    exits(0, "note: --dynet-gpu has no effect")));
}

TEST(XnmtFlags, OverwriteLogRunsAFinishedExperimentAgain) {
  const Toy toy;
  ASSERT_THAT(xtrain(toy, toy_command()), exits(0));
  const auto with = [&](const std::string& variable) {
    return Program(toy.path(), {toy_command(), "", {variable}}).wait();
  };
  EXPECT_THAT(with("OVERWRITE_LOG=0"), exits(0, "already finished"));
  EXPECT_THAT(with("OVERWRITE_LOG=1"), exits(0, "Starting epoch 1"));
}

TEST(XnmtFlags, DebugReportsEveryUpdate) {
  EXPECT_THAT(xtrain(Toy(), toy_command() + Strings{"--settings=debug"}), exits(0, "(steps=1,"));
}

TEST(XnmtFlags, PretendDoesOneOfEverything) {
  const Toy toy;
  const Outcome outcome =
      xtrain(toy, toy_command({"evaluate.0.hyp_file=/dev/stdout"}) + Strings{"--settings=pretend"});
  EXPECT_THAT(outcome, AllOf(exits(0, "(steps=1,"), Not(exits(0, "(steps=2,"))));
  EXPECT_EQ(outcome.out.find("Experiment"), outcome.out.find('\n') + 1);
}

TEST(XnmtFlags, UnittestIsQuietAndWritesUnderTestTmp) {
  const Toy toy;
  const Outcome outcome =
      xtrain(toy, toy_command({"exp_global=!ExpGlobal {default_layer_dim: 8}"}) +
                      Strings{"--settings", "unittest"});
  EXPECT_EQ(outcome.err, "");
  EXPECT_TRUE(exists(toy / "test/tmp/toy.mod"));
}

TEST(XnmtFeatures, ThatAreMissingAreRefusedByName) {
  const Toy toy;
  EXPECT_THAT(xtrain(toy, toy_command({"model.src_reader=!H5Reader {}"})),
              exits(2, "!H5Reader is not supported"));
  toy.write("old.mod",
            "!Experiment\nmodel: !DefaultTranslator\n  attender: !MlpAttender {xnmt_subcol_name: "
            "MlpAttender-0a1b2c3d}\n");
  toy.write("new.yaml", "a: !LoadSerialized {filename: old.mod}");
  EXPECT_THAT(xtrain(toy, {"predict", "old.mod"}),
              exits(2, "old.mod:3: this model was saved by xnmt"));
  EXPECT_THAT(xtrain(toy, {"new.yaml"}), exits(2, "saved by xnmt"));
}

TEST(XnmtFeatures, SaveNumCheckpointsKeepsSoMany) {
  const Toy toy;
  ASSERT_THAT(
      xtrain(toy, toy_command({"exp_global.save_num_checkpoints=2", "train.run_for_epochs=3"})),
      exits(0));
  EXPECT_EQ(files_in(toy / "out/toy.mod.checkpoints").size(), 2);
}

TEST(Plugin, ThatIsNoneIsRefused) {
  const Toy toy;
  EXPECT_THAT(xtrain(toy, {"describe", "--plugin", "vocab"}), exits(2, "cannot load the plugin"));
  EXPECT_THAT(xtrain(toy, {"describe", "--plugin"}), exits(2, "takes a shared library"));
}

}  // namespace xtrain::test
