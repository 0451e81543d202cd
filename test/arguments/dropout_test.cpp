#include <regex>

#include "test/arguments/trials.h"
#include "test/support/tiny_models.h"
#include "xtrain/base/strings.h"

namespace xtrain::test {
namespace {

// Dropout at a rate next to 1 zeroes all that it is applied to. No gradient then reaches the
// weights behind it, so an update shows where it is.
struct DropoutSite {
  std::string model;   // RATE stands for the rate.
  std::string still;   // A pattern of the weights that it keeps from learning.
  std::string moving;  // One that learns all the same.
};

void expect_sites(const std::string& files, const std::vector<DropoutSite>& sites) {
  Trials trials;
  TinyModel("bert", 8).write(trials / "bert");
  TinyModel("bart", 8).write(trials / "bart");
  for (const DropoutSite& site : sites) {
    const auto add = [&](const char* rate, const std::string& train) {
      return trials.add({replace_all(site.model, "RATE", rate), train});
    };
    const Ran start = add("0", "null");
    const Ran without = add("0", one_update(files));
    const Ran with = add("0.9999999", one_update(files));
    trials.then(site.model, [=] {
      const Weights before = start.weights();
      const Weights free = without.weights();
      const Weights dropped = with.weights();
      const std::regex pattern("model\\.(" + site.still + ")");
      int count = 0;
      for (const auto& [name, weight] : before) {
        if (!std::regex_match(name, pattern)) continue;
        ++count;
        EXPECT_TRUE(dropped.at(name) == weight) << name;
        EXPECT_FALSE(free.at(name) == weight) << name;
      }
      EXPECT_GT(count, 0);
      const std::string moving = "model." + site.moving;
      EXPECT_FALSE(dropped.at(moving) == before.at(moving));
    });
  }
  trials.run();
}

// The loss in training and then in evaluation, of weights that stay as they began.
Trial standing_still(const std::string& model, const std::string& globals = "") {
  return {model,
          tagged("SimpleTrainingRegimen", {kPairs, kStillTrainer, "run_for_steps: 1"}),
          {kLossOfPairs},
          "dropout: 0, " + globals};
}

double training_loss(const Ran& ran) { return ran.logged("report", "loss").at(0); }

}  // namespace

TEST(Dropout, OfTheTransformer) {
  expect_sites(kPairs,
               {{transformer("attention_dropout: RATE"), ".*attention\\.(in|kv)\\..*",
                 "decoder.0.feed_forward.in.weight"},
                {transformer("activation_dropout: RATE"), ".*feed_forward\\.(in\\..*|out\\.weight)",
                 "encoder.0.self_attention.in.weight"},
                {transformer("dropout: RATE"), "(en|de)coder\\.0\\..*", "output.bias"}});
}

TEST(Dropout, OfTransducers) {
  const std::string embeddings = "src_embedder.weight";
  const std::string scorer = "decoder.scorer.bias";
  const std::string self_attentive = "!TransformerSeqTransducer {layers: 1, heads: 2, ";
  expect_sites(
      kPairs,
      {{encoded_by(self_attentive + "attention_dropout: RATE}"), "encoder.*attention\\.in\\..*",
        "encoder.0.feed_forward.in.weight"},
       {encoded_by(self_attentive + "dropout: RATE}"), "encoder\\.0\\..*", "encoder.norm.bias"},
       {encoded_by("!MultiHeadAttentionSeqTransducer {num_heads: 2, dropout: RATE}"),
        "encoder\\.in\\..*", "encoder.out.bias"},
       {encoded_by("!PositionalSeqTransducer {max_pos: 9, dropout: RATE}"),
        "encoder\\.weight|" + embeddings, scorer},
       {encoded_by("!ResidualSeqTransducer {dropout: RATE, child: !BiLSTMSeqTransducer {}}"),
        "encoder\\.child\\..*", embeddings},
       {encoded_by("!CudnnLSTMSeqTransducer {layers: 2, vert_dropout: RATE}"), "encoder\\.0\\..*",
        "encoder.1.forward.0.input.bias"},
       {encoded_by("!UniLSTMSeqTransducer {var_dropout: RATE}"), "encoder\\..*weight",
        "encoder.0.input.bias"},
       {encoded_by("!BiLSTMSeqTransducer {var_dropout: RATE}"), "encoder\\..*weight",
        "encoder.0.backward.0.input.bias"},
       {encoded_by("!PyramidalLSTMSeqTransducer {var_dropout: RATE}"), "encoder\\..*weight",
        "encoder.0.backward.0.input.bias"}});
}

TEST(Dropout, OfAnnotators) {
  expect_sites("src_file: trees",
               {{on_trees("Tagger", "dropout: RATE"), "encoder\\.weight|hidden\\..*", "upos.bias"},
                {on_trees("BiaffineParser", "dropout: RATE"), "encoder\\.weight|.*_roles\\..*",
                 "label.bias"},
                {on_trees("TransitionParser", "dropout: RATE"), "encoder\\.weight|hidden\\.bias",
                 "actions.bias"},
                {tagged("Segmenter", {kTrees, "buckets: 9, dropout: RATE",
                                      "transducer: !BiLSTMSeqTransducer {hidden_dim: 4}"}),
                 "boundary_features", "transducer.0.forward.0.input.bias"},
                {tagger_reading("!CharacterEmbedder {dropout: RATE}"), "encoder\\..*weight",
                 "encoder.forward.0.input.bias"},
                {tagger_reading("!WordEncoder {embedder_dropout: RATE, dim: 4, transducer: "
                                "!BiLSTMSeqTransducer {hidden_dim: 4}}"),
                 "encoder\\.(embedders\\..*|projection\\.weight)", "encoder.projection.bias"},
                {tagger_reading("!PretrainedEncoder {source: bert, rate_factor: 1, dropout: RATE}"),
                 "encoder\\.encoder\\..*\\.(in|out)\\..*", "upos.bias"}});
}

TEST(Dropout, OfAPublishedTranslator) {
  expect_sites(kPairs, {{"!PretrainedSeq2Seq {source: bart, dropout: RATE}",
                         "(en|de)coder\\..*\\.(in|out)\\..*", "embeddings.output.bias"}});
}

TEST(Dropout, OfAColumnMakesWordsUnknown) {
  Trials trials;
  const std::string model = tagger_reading("!ColumnEmbedder {emb_dim: 1, word_dropout: 0.9999999}");
  const Ran before = trials.add({model});
  const Ran after = trials.add({model, one_update("src_file: trees")});
  trials.run();
  // The rows are those of the root, the unknown, "dog" and "the".
  EXPECT_THAT(change_of("model.encoder.weight", before, after), ElementsAre(0, Not(0), 0, 0));
}

// test/parts has the effect of each argument on a !SimpleWordEmbedder.
TEST(Embedders, OfTheSameTableAreAlikeUnderEachArgument) {
  Trials trials;
  const std::string ones = "emb_dim: 2, param_init: !ConstInitializer {c: 1}";
  trials.write("vectors", replace_all(trials.read("vocab") + "</s>\n", "\n", " 1 1\n"));
  const auto add = [&](const std::string& tag, const std::string& table, const char* argument) {
    return trials.add(
        standing_still(translator("src_embedder: " + tagged(tag, {table, argument}))));
  };
  const Ran plain = add("SimpleWordEmbedder", ones, "");
  for (const char* argument : {"weight_noise: 0.5", "word_dropout: 0.5", "fix_norm: 3"}) {
    const Ran simple = add("SimpleWordEmbedder", ones, argument);
    const Ran dense = add("DenseWordEmbedder", ones, argument);
    const Ran read = add("PretrainedSimpleWordEmbedder", "emb_dim: 2, filename: vectors", argument);
    trials.then(argument, [=] {
      EXPECT_NE(training_loss(simple), training_loss(plain));
      EXPECT_EQ(training_loss(dense), training_loss(simple));
      EXPECT_EQ(training_loss(read), training_loss(simple));
    });
  }
  trials.run();
}

TEST(WeightNoise, OfEveryLstmIsForTrainingAlone) {
  Trials trials;
  for (const char* tag :
       {"UniLSTMSeqTransducer", "BiLSTMSeqTransducer", "PyramidalLSTMSeqTransducer"}) {
    const Ran clean = trials.add(standing_still(encoded_by(tagged(tag, {}))));
    const Ran noisy = trials.add(standing_still(encoded_by(tagged(tag, {"weightnoise_std: 0.5"}))));
    trials.then(tag, [=] {
      EXPECT_GT(std::abs(training_loss(noisy) - training_loss(clean)), 1e-4);
      EXPECT_EQ(noisy.score(), clean.score());
    });
  }
  const Ran global = trials.add(standing_still(translator(), "weight_noise: 0.5"));
  const Ran each = trials.add(standing_still(translator(R"(
      src_embedder: !SimpleWordEmbedder {weight_noise: 0.5},
      encoder: !BiLSTMSeqTransducer {weightnoise_std: 0.5},
      decoder: !AutoRegressiveDecoder {embedder: !SimpleWordEmbedder {weight_noise: 0.5},
                                       rnn: !UniLSTMSeqTransducer {weightnoise_std: 0.5}})")));
  trials.run();
  EXPECT_EQ(training_loss(global), training_loss(each));
}

}  // namespace xtrain::test
