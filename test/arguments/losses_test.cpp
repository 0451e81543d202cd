#include <cmath>

#include "test/arguments/trials.h"
#include "test/support/tiny_models.h"
#include "xtrain/base/strings.h"

namespace xtrain::test {
namespace {

std::string loss_task(const std::string& arguments) {
  return tagged("LossEvalTask", {"src_file: src, ref_file: trg", arguments});
}

}  // namespace

TEST(LossEvalTask, MeasuresTheGivenPairsModelAndLoss) {
  Trials trials;
  // The sources have 2, 3, 1 and 4 words. Limits count </s> too.
  trials.write("trg", "A A A A A A A A\nB\nC C C C\nD D\n");
  trials.write("tagged", "E a b\nE c d e\nE b\nE e d c a\n");
  const Ran ran = trials.add(
      {.model = translator(),
       .evaluate = {
           kLossOfPairs, loss_task("max_src_len: 3"), loss_task("max_trg_len: 3"),
           loss_task("max_num_sents: 2, desc: first two"),
           loss_task("loss_calculator: !CompositeLoss {pt_losses: !MLELoss {}, "
                     "loss_weight: 3}"),
           loss_task("model: " + translator("decoder: !AutoRegressiveDecoder {scorer: "
                                            "!Softmax {param_init: !ZeroInitializer {}}}")),
           loss_task("src_tag: E"), "!LossEvalTask {src_file: tagged, ref_file: trg}"}});
  trials.run();
  EXPECT_EQ(ran.tokens(0), 8 + 1 + 4 + 2);
  EXPECT_EQ(ran.tokens(1), 8 + 4);
  EXPECT_EQ(ran.tokens(2), 1 + 2);
  EXPECT_EQ(ran.tokens(3), 8 + 1);
  EXPECT_EQ(ran.scores()[3]["desc"], "first two");
  EXPECT_NEAR(ran.score(4), 3 * ran.score(0), 1e-4);
  // That model gives each of 13 ids the same chance, for 15 words and 4 ends.
  EXPECT_NEAR(ran.score(5), std::log(13) * 19 / 15, 1e-5);
  EXPECT_EQ(ran.score(6), ran.score(7));
  EXPECT_NE(ran.score(6), ran.score(0));
}

TEST(LabelSmoothing, OfASoftmaxMixesInTheLossOfEveryClass) {
  Trials trials;
  trials.write("one", "a b\n");
  trials.write("first", "0\n");
  trials.write("thrice", "a b\na b\na b\n");
  trials.write("each", "0\n1\n2\n");
  const auto add = [&](const std::string& smoothing) {
    return trials.add(
        {.model = tagged("SequenceClassifier",
                         {"src_reader: " + kLetters, "trg_reader: !IDReader {}",
                          "scorer: " + tagged("Softmax", {"vocab_size: 3", smoothing})}),
         .evaluate = {"!LossEvalTask {src_file: one, ref_file: first}",
                      "!LossEvalTask {src_file: thrice, ref_file: each}"}});
  };
  const Ran plain = add("");
  const Ran smooth = add("label_smoothing: 0.25");
  trials.run();
  EXPECT_GT(std::abs(plain.score(0) - plain.score(1)), 1e-3);
  EXPECT_NEAR(smooth.score(0), (0.75 * plain.score(0)) + (0.25 * plain.score(1)), 1e-5);
}

// The gradient of the output's bias is the probability less the target, summed over the places.
TEST(LabelSmoothing, OfATranslatorGivesEachIdItsShareOfTheTarget) {
  Trials trials;
  TinyModel("bart", 8).write(trials / "bart");
  for (const auto& [model, bias] : std::map<std::string, std::string>{
           {transformer("label_smoothing: SHARE"), "model.output.bias"},
           {"!PretrainedSeq2Seq {source: bart, dropout: 0, label_smoothing: SHARE}",
            "model.embeddings.output.bias"}}) {
    const Ran plain = trials.add({replace_all(model, "SHARE", "0"), one_update()});
    const Ran smooth = trials.add({replace_all(model, "SHARE", "0.25"), one_update()});
    trials.then(model, [plain, smooth, name = bias] {
      const std::vector<float> gain = change_of(name, plain, smooth);
      const double places = plain.logged("report", "trg_tokens").at(0);
      // No target has the last id. The rate is 0.1.
      EXPECT_NEAR(gain.back(), 0.1 * places * 0.25 / std::ssize(gain), 1e-5);
    });
  }
  trials.run();
}

TEST(MinRiskLoss, CountsARepeatedSampleOnceOrEachTime) {
  Trials trials;
  trials.write("ids", "2\n");
  // No output is empty. After its first 2 the model ends or writes another, with equal chances. It
  // thus gives "2" half of the time, and "2 2" and "2 2 2" a quarter each. Their error rates are 0,
  // 1 and 2, and alpha weights all samples alike.
  const auto risk = [](const std::string& unique) {
    return "!LossEvalTask {src_file: ids, ref_file: ids, loss_calculator: " +
           tagged("MinRiskLoss",
                  {"alpha: 1e-9, evaluation_metric: !WEREvaluator {}, inv_eval: false", unique,
                   "search_strategy: !SamplingSearch {sample_size: 2000, max_len: 3}"}) +
           "}";
  };
  const Ran ran = trials.add({.model = "!DefaultTranslator {src_reader: !PlainTextReader "
                                       "{vocab_size: 3}, trg_reader: !Ref model.src_reader}",
                              .evaluate = {risk(""), risk("unique_sample: false")},
                              .globals = "param_init: !ZeroInitializer {}"});
  trials.run();
  EXPECT_NEAR(ran.score(0), (0 + 1 + 2) / 3.0, 1e-5);
  // The mean of so many samples has a standard deviation of 0.02.
  EXPECT_NEAR(ran.score(1), (1 + 2) / 4.0, 0.06);
}

TEST(Pipeline, WeightsTheLossesOfItsSteps) {
  Trials trials;
  const auto loss_of = [](const std::string& path) {
    return "!LossEvalTask {src_file: trees, model: !Ref " + path + "}";
  };
  const Ran ran = trials.add(
      {.model =
           on_trees("Pipeline", "steps: [!Tagger {}, !BiaffineParser {}], loss_weight: [2, 0.5]"),
       .evaluate = {loss_of("model"), loss_of("model.steps.0"), loss_of("model.steps.1")}});
  trials.run();
  EXPECT_NEAR(ran.score(0), (2 * ran.score(1)) + (0.5 * ran.score(2)), 1e-5);
}

// These arguments change no weight's shape, and no value for them is easily worked by hand.
TEST(Layers, ComputeSomethingElseFromTheSameWeights) {
  Trials trials;
  const std::string encoder = encoded_by("!TransformerSeqTransducer {layers: 1, ARGUMENTS}");
  for (const auto& [model, one, other] : std::vector<std::array<std::string, 3>>{
           {transformer("ARGUMENTS"), "positions: sinusoidal", "positions: rotary"},
           {encoder, "heads: 2, positions: sinusoidal", "heads: 2, positions: rotary"},
           {encoder, "heads: 1", "heads: 2"},
           {encoded_by("!MultiHeadAttentionSeqTransducer {ARGUMENTS}"), "num_heads: 1",
            "num_heads: 2"}}) {
    const Ran first =
        trials.add({.model = replace_all(model, "ARGUMENTS", one), .evaluate = {kLossOfPairs}});
    const Ran second =
        trials.add({.model = replace_all(model, "ARGUMENTS", other), .evaluate = {kLossOfPairs}});
    trials.then(other, [=] {
      EXPECT_TRUE(first.weights() == second.weights());
      EXPECT_GT(std::abs(first.score() - second.score()), 1e-5);
    });
  }
  trials.run();
}

TEST(Activation, ThatIsReluSilencesNegativeUnits) {
  Trials trials;
  const std::string negative =
      "activation: relu, param_init: !ZeroInitializer {}, bias_init: !ConstInitializer {c: -1}";
  const Ran aux = trials.add(
      {.model = translator("decoder: !AutoRegressiveDecoder {transform: !AuxNonLinear {" +
                           negative + "}}"),
       .evaluate = {kLossOfPairs}});
  const std::string deep = on_letters("SeqLabeler", "transform: !MLP {" + negative + "}");
  const Ran before = trials.add({deep});
  const Ran after = trials.add({deep, one_update()});
  trials.run();
  // The scorer reads zeros, so it gives each of 13 ids the same chance, for 10 words and 4 ends.
  EXPECT_NEAR(aux.score(), std::log(13) * 14 / 10, 1e-5);
  EXPECT_THAT(change_of("model.transform.1.weight", before, after), testing::Each(0));
  EXPECT_THAT(change_of("model.transform.1.bias", before, after), testing::Each(Not(0)));
}

}  // namespace xtrain::test
