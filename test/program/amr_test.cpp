#include "test/support/toy_amr.h"
#include "xtrain/base/strings.h"

namespace xtrain::test {
namespace {

const std::string kAmrTransformer = R"(!Transformer {layers: 1, heads: 2,
    src_reader: !AmrSentenceReader {min_count: 1}, trg_reader: !AmrReader {min_count: 1})";

double first_score(const Toy& toy) { return toy.results()["scores"][0]["value"]; }

}  // namespace

TEST(Amr, CopiesNamesAndVerbsThatItNeverSaw) {
  const ToyAmr toy;
  const Outcome run = xtrain(toy, toy_command());
  ASSERT_THAT(run, exits(0, "After 20 updates of shuffled siblings, switching to the fixed order"));
  EXPECT_THAT(run.err, testing::ContainsRegex(
                           "concept_accuracy=(1.0|0.9)[0-9]+, relation_accuracy=(1.0|0.9)"));
  EXPECT_EQ(first_score(toy), 1);
  EXPECT_EQ("# A toy AMR bank\n\n" + toy.read("out/toy.hyp"), toy.read("dev.amr"));

  remove(toy / "train.amr");
  const Strings predict{"predict", "out/toy.mod"};
  EXPECT_EQ(xtrain(toy, predict, "Zoë vanished the dog.\n\nThe cat wants to vote.").out,
            ToyAmr::named("Zoë", "vanish") + "\n# ::snt\n(a / amr-empty)\n\n" +
                ToyAmr::wanting("vote") + "\n");
  EXPECT_EQ(xtrain(toy, predict, "# ::id 7\n# ::snt The cat wants to vote.\n\n\n").out,
            "# ::id 7\n" + ToyAmr::wanting("vote") + "\n");
}

TEST(Amr, ResumesExactlyAcrossTheSwitchOfOrders) {
  const ToyAmr unbroken;
  const ToyAmr resumed;
  const auto train = [](const Toy& toy, int steps) {
    EXPECT_THAT(xtrain(toy, toy_command({fmt::format("train.run_for_steps={}", steps)})), exits(0));
  };
  train(unbroken, 25);
  for (const int steps : {7, 25}) train(resumed, steps);
  EXPECT_TRUE(resumed.weights() == unbroken.weights());
}

TEST(Amr, AnyTranslatorTakesTheConstraint) {
  const ToyAmr toy;
  const std::string model = "model=" + kAmrTransformer + R"(, inference: !AutoRegressiveInference {
      constraint: !AmrConstraint {}, search_strategy: !GreedySearch {max_len: 12}}})";
  ASSERT_THAT(xtrain(toy, toy_command({model, "train.run_for_epochs=0"})), exits(0));
  EXPECT_THAT(toy.read("out/toy.hyp"), testing::MatchesRegex("(\\([a-z] / [^\n]+\\)\n){4}"));
}

TEST(Amr, TheSameReadersTrainGraphToText) {
  const ToyAmr toy;
  const Outcome run = xtrain(toy, toy_command({R"(model=!DefaultTranslator {
      src_reader: !AmrReader {min_count: 1, shuffle_sibling_steps: 0.5},
      trg_reader: !AmrSentenceReader {min_count: 1, lowercase: false}})",
                                               "train.src_file=dev.amr", "train.run_for_epochs=200",
                                               "evaluate.0.eval_metrics=sacrebleu"}));
  ASSERT_THAT(run, exits(0, "After 100 updates of shuffled"));
  EXPECT_NEAR(first_score(toy), 100, 1e-6);
  EXPECT_EQ(xtrain(toy, {"predict", "out/toy.mod", "-i", "dev.amr"}).out, toy.read("out/toy.hyp"));
}

TEST(Amr, NamesTheFileLineAndGraphOfAFault) {
  const ToyAmr toy;
  toy.write("open.amr", "# ::id x\n# ::snt Hi\n(h / hi\n  :mod (a / b)\n");
  toy.write("mute.amr", "\n# ::id x\n(h / hi)\n");
  for (const std::string file :
       {"train.src_file=", "train.dev_tasks.0.src_file=", "evaluate.0.src_file="}) {
    const Outcome outcome = xtrain(toy, toy_command({file + "open.amr"}));
    EXPECT_THAT(outcome, exits(2, "open.amr:")) << file;
    EXPECT_THAT(outcome.err, HasSubstr("(graph x)"));
    EXPECT_THAT(xtrain(toy, toy_command({file + "mute.amr"})),
                exits(2, "mute.amr:2: this graph has no `# ::snt`"))
        << file;
  }
}

TEST(Amr, TheRecipeForLdcReleasesReadsTheirFolders) {
  const ToyAmr toy;
  for (const std::string file : {"training/a.txt", "training/b.txt", "dev/a.txt", "test/a.txt"}) {
    toy.write("release/data/amrs/split/" + file, trim(toy.read("dev.amr")));
  }
  const std::string recipe = XTRAIN_SOURCE_DIR "/recipes/amr/ldc.yaml";
  const Strings command{recipe, "-D", "OUT=out", "--threads", "1"};
  EXPECT_THAT(xtrain(toy, command + Strings{"-D", "DATA=nowhere"}),
              exits(2, "cannot read nowhere/data/amrs/split/training"));
  const Outcome run =
      xtrain(toy, command + Strings{"-D", "DATA=release"} +
                      set({"train.run_for_steps=1", "exp_global.default_layer_dim=16"}));
  EXPECT_THAT(run, exits(0, "Training on 8 graphs"));
  EXPECT_THAT(run.out, HasSubstr("Smatch"));
}

}  // namespace xtrain::test
