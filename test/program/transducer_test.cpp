#include "test/support/program.h"
#include "test/support/toy_language.h"

namespace xtrain::test {
namespace {

class InflectionRun : public Scratch {
 public:
  InflectionRun() {
    write_in_all_formats(*this, "a", toy_inflections(40, 1));
    write("t.yaml", R"(!Experiment
name: t
model: !EditTransducer
  src_reader: !SymbolReader {train_files: ["a.tsv#1,3", a.tsv#2]}
  trg_reader: !Ref model.src_reader
  members: 3
  dim: 16
train: !SimpleTrainingRegimen
  src_file: a.tsv#1,3
  trg_file: a.tsv#2
  batcher: !SentShuffleBatcher {batch_size: 8}
  trainer: !AdamTrainer {alpha: 0.01}
  run_for_steps: 12
  dev_every: 1000
evaluate: !LossEvalTask {src_file: "a.tsv#1,3", ref_file: a.tsv#2}
)");
  }

  double loss_after(const Strings& arguments, const Strings& environment = {}) const {
    const Launch launch{.arguments = Strings{"t.yaml"} + arguments, .environment = environment};
    EXPECT_THAT(Program(path(), launch).wait(), exits(0));
    return nlohmann::json::parse(read("models/t.mod.data/results.json"))["scores"][0]["value"];
  }
};

}  // namespace

TEST(EditTransducer, ResumesToTheSameBytesWithMembersOnTwoThreads) {
  const InflectionRun whole;
  const InflectionRun broken;
  whole.loss_after({"--threads", "2"});
  broken.loss_after(Strings{"--threads", "2"} + set({"train.run_for_steps=7"}));
  broken.loss_after({"--threads", "2"});
  const std::string weights = "models/t.mod.data/weights.safetensors";
  EXPECT_EQ(broken.read(weights), whole.read(weights));
}

TEST(EditTransducer, LearnsAlikeOnBothPathsAndDependsOnItsNoise) {
  const InflectionRun folder;
  const Strings anew{"--threads", "1", "--overwrite"};
  const double loss = folder.loss_after(anew);
  EXPECT_NEAR(folder.loss_after(anew, {"XTRAIN_KERNELS=aten"}), loss, 1e-3);
  for (const char* setting : {"model.symbol_dropout=0.9", "model.hallucination=0.9"})
    EXPECT_NE(folder.loss_after(anew + set({setting})), loss) << setting;
}

TEST(EditTransducer, LearnsNewLettersAndFeaturesInFineTuning) {
  const InflectionRun folder;
  folder.loss_after({"--threads", "1"});
  folder.write("b.tsv", repeat("göz\tgözün\tN;GEN;SG\n", 4));
  folder.write("more.yaml", R"(!Experiment
name: more
model: !LoadSerialized {filename: models/t.mod, path: model}
train: !SimpleTrainingRegimen
  {src_file: "b.tsv#1,3", trg_file: b.tsv#2, trainer: !AdamTrainer {alpha: 0.02}, run_for_steps: 40}
)");
  ASSERT_THAT(xtrain(folder, {"more.yaml", "--threads", "1"}), exits(0));
  EXPECT_EQ(xtrain(folder, {"predict", "models/more.mod"}, "göz\tN;GEN;SG\n").out, "gözün\n");
}

}  // namespace xtrain::test
