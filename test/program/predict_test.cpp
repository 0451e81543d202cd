#include "test/support/program.h"
#include "xtrain/base/strings.h"

namespace xtrain::test {
namespace {

// Each test has a copy of one trained model, and none of the files that it was trained on.
class Predict : public testing::Test {
 protected:
  static const Toy& trained() {
    static const Toy kToy;
    static const Outcome kRun = xtrain(
        kToy, toy_command({"train.run_for_epochs=10", "train.reload_wait=true",
                           "train.reload_command=touch command-ran; true",
                           "train.keep_checkpoints=!KeepCheckpoints {count: 2, average: true}"}));
    EXPECT_THAT(kRun, exits(0));
    return kToy;
  }

  void SetUp() override {
    copy(trained() / "out/toy.mod", here / "m");
    copy(trained() / "out/toy.mod.data", here / "m.data");
  }

  Outcome predict(const std::string& input, const Strings& options = {}) const {
    return xtrain(here, Strings{"predict", "m", "--threads", "1"} + options, input);
  }

  Scratch here;
};

}  // namespace

TEST_F(Predict, RepeatsTheFinalEvaluationAndRunsNoCommand) {
  EXPECT_EQ(predict(trained().read("dev.src")).out, trained().read("out/toy.hyp"));
  EXPECT_TRUE(exists(trained() / "command-ran"));
  EXPECT_FALSE(exists(here / "command-ran"));
}

TEST_F(Predict, ReadsAndWritesFiles) {
  here.write("in.gz", gzip(trained().read("dev.src")));
  EXPECT_THAT(predict("", {"-i", "in.gz", "-o", "new/out"}), exits(0));
  EXPECT_EQ(here.read("new/out"), trained().read("out/toy.hyp"));
  EXPECT_THAT(predict("", {"-i", "in.gz", "-o", "./in.gz"}), exits(2, "overwrite the input"));
}

TEST_F(Predict, GivesTheSameOutputAtAnyBatchSizeAndBeamOneIsGreedy) {
  const auto outputs = [&](const std::string& setting) {
    return predict(trained().read("train.src"), {"--set", "model.inference." + setting}).out;
  };
  const std::string alone = outputs("batcher.batch_size=1");
  EXPECT_EQ(std::ranges::count(alone, '\n'), Toy::kTrainPairs);
  EXPECT_EQ(outputs("batcher=!SrcBatcher {batch_size: 64}"), alone);
  EXPECT_EQ(outputs("search_strategy.beam_size=1"),
            outputs("search_strategy=!GreedySearch {max_len: 8}"));
}

TEST_F(Predict, GivesOneLineForEachLine) {
  const Outcome outcome = predict("a b\n\n  \n</s> <s>\n" + repeat("a ", 1200) + "\nb");
  EXPECT_THAT(outcome, exits(0, "<standard input>:5: cropped from 1201 tokens"));
  const auto some = Not(testing::IsEmpty());
  EXPECT_THAT(split(outcome.out, '\n'), ElementsAre(some, "", "", some, some, some, ""));
}

TEST_F(Predict, WarnsOfASettingThatOnlyANewModelUses) {
  const Outcome outcome =
      predict(trained().read("dev.src"), set({"model.src_reader.vocab.vocab_file=other"}));
  EXPECT_THAT(outcome, exits(0, "vocab_file has no effect"));
  EXPECT_EQ(outcome.out, trained().read("out/toy.hyp"));
}

TEST_F(Predict, WritesNBestLists) {
  using testing::StartsWith;
  const Outcome outcome =
      predict("a b\nc d\n",
              set({"model.inference.search_strategy=!BeamSearch {max_len: 100, one_best: false}"}));
  EXPECT_THAT(split(outcome.out, '\n'),
              ElementsAre(StartsWith("0 ||| "), StartsWith("0 ||| "), StartsWith("1 ||| "),
                          StartsWith("1 ||| "), ""));
}

TEST_F(Predict, RefusesADamagedOrMismatchedModel) {
  EXPECT_THAT(predict("a\n", set({"model.ff_dim=8"})), exits(2, "but the config makes it"));
  here.write("m.data/model.src_reader.vocab.txt", "<s>\n</s>\nb\na\n");
  EXPECT_THAT(predict("a\n"), exits(2, "vocab.txt is damaged"));
  flip_bit(here / "m.data/weights.safetensors", 9000);
  EXPECT_THAT(predict("a\n"), exits(2, "weights.safetensors is damaged"));
}

TEST_F(Predict, AverageMakesTheModelThatTheSettingMakes) {
  ASSERT_THAT(xtrain(here, {"average", trained() / "out/toy.mod", "-o", "mean"}),
              exits(0, "2 checkpoints"));
  EXPECT_TRUE(here.read("mean.data/weights.safetensors") == trained().weights());
  EXPECT_EQ(xtrain(here, {"predict", "mean"}, "a b\n").out, predict("a b\n").out);
  EXPECT_THAT(xtrain(here, {"average", "m", "m", "-o", "mean"}), exits(2, "exists"));
}

TEST_F(Predict, ScoringTheBeamsOwnOutputReturnsTheBeamsScores) {
  const std::string sources = trained().read("dev.src");
  const std::string beam =
      predict(sources,
              set({"model.inference.search_strategy=!BeamSearch {beam_size: 3, one_best: false, "
                   "len_norm: !NoNormalization {}, max_len: 100, max_len_ratio: null}",
                   "model.inference.write_scores=true"}))
          .out;
  here.write("list", beam);
  const auto in_mode = [&](const std::string& mode) {
    return predict(sources, set({"model.inference.mode=" + mode, "model.inference.ref_file=list"}));
  };
  const std::string scored = in_mode("score").out;
  const std::vector<std::string_view> expected = split(trim(beam), '\n');
  const std::vector<std::string_view> found = split(trim(scored), '\n');
  ASSERT_EQ(expected.size(), 3 * Toy::kDevPairs);
  ASSERT_EQ(found.size(), expected.size());
  for (size_t i = 0; i < found.size(); ++i) {
    EXPECT_EQ(split(found[i], '=')[0], split(expected[i], '=')[0]);
    EXPECT_NEAR(*parse_number<double>(split(found[i], '=')[1]),
                *parse_number<double>(split(expected[i], '=')[1]), 1e-4);
  }
  here.write("list", trained().read("dev.trg"));
  EXPECT_EQ(in_mode("forceddebug").out, trained().read("dev.trg"));
  here.write("list", "0 ||| A\n8 ||| A\n");
  EXPECT_THAT(in_mode("score"), exits(2, "list:2: index 8"));
}

}  // namespace xtrain::test
