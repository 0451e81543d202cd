#include "test/arguments/trials.h"

// Arguments that decide which weights a model has. Widths are 8 by default, and `vocab` has 13 ids.
namespace xtrain::test {
namespace {

using Shape = std::vector<int64_t>;
const Shape kAbsent;

// The names are without "model.".
void expect_shapes(Trials& trials, const std::string& model,
                   const std::map<std::string, Shape>& shapes) {
  const Ran ran = trials.add({model});
  trials.then(model, [=] {
    Weights weights = ran.weights();
    for (const auto& [name, shape] : shapes) {
      EXPECT_EQ(weights["model." + name].shape, shape) << name;
    }
  });
}

std::string unbridged(const std::string& arguments) {
  return translator("decoder: " +
                    tagged("AutoRegressiveDecoder", {"bridge: !NoBridge {}", arguments}));
}

}  // namespace

TEST(Shapes, OfTransformers) {
  Trials trials;
  expect_shapes(trials, transformer("dim: 6, ff_dim: 5, encoder_layers: 2, decoder_layers: 3"),
                {{"trg_embedding", {13, 6}},
                 {"encoder.1.feed_forward.in.weight", {5, 6}},
                 {"encoder.2.feed_forward.in.weight", kAbsent},
                 {"decoder.2.feed_forward.in.weight", {5, 6}},
                 {"decoder.norm.weight", {6}}});
  expect_shapes(trials, transformer("norm: post, activation: swiglu"),
                {{"decoder.norm.weight", kAbsent}, {"decoder.0.feed_forward.in.weight", {64, 8}}});
  expect_shapes(
      trials,
      encoded_by("!TransformerSeqTransducer {layers: 2, input_dim: 6, heads: 3, ff_dim: 5, "
                 "activation: geglu}, attender: !MlpAttender {input_dim: 6}"),
      {{"encoder.1.feed_forward.in.weight", {10, 6}},
       {"encoder.2.feed_forward.in.weight", kAbsent}});
  trials.run();
}

TEST(Shapes, OfTransforms) {
  Trials trials;
  const auto labeler = [](const std::string& transform) {
    return on_letters("SeqLabeler", "transform: " + transform);
  };
  expect_shapes(
      trials,
      labeler("!MLP {input_dim: 6, hidden_dim: 5, hidden_layers: 3, output_dim: 4, bias: false}"),
      {{"transform.0.weight", {5, 6}},
       {"transform.2.weight", {5, 5}},
       {"transform.3.weight", {4, 5}},
       {"transform.0.bias", kAbsent}});
  expect_shapes(trials, labeler("!NonLinear {input_dim: 6, output_dim: 4, bias: false}"),
                {{"transform.0.weight", {4, 6}}, {"transform.0.bias", kAbsent}});
  expect_shapes(trials,
                unbridged("transform: !AuxNonLinear {input_dim: 6, aux_input_dim: 5, output_dim: "
                          "4, bias: false}"),
                {{"decoder.transform.0.weight", {4, 11}}, {"decoder.transform.0.bias", kAbsent}});
  trials.run();
}

TEST(Shapes, OfRecurrentParts) {
  Trials trials;
  // An LSTM of width 8 has 32 rows, for its four gates.
  const std::string fed = "decoder.rnn.fed.weight";
  expect_shapes(trials, unbridged("rnn: !UniLSTMSeqTransducer {decoder_input_dim: 6}"),
                {{fed, {32, 6}}});
  expect_shapes(trials, unbridged("input_dim: 6"), {{fed, {32, 6}}});
  expect_shapes(trials, unbridged("rnn: !UniLSTMSeqTransducer {decoder_input_feeding: false}"),
                {{fed, kAbsent}});
  expect_shapes(trials, unbridged("input_feeding: false"), {{fed, kAbsent}});
  expect_shapes(trials, encoded_by("!CudnnLSTMSeqTransducer {bidirectional: true}"),
                {{"encoder.0.backward.0.recurrent.weight", {16, 4}}});
  for (const auto& [method, width] : {std::pair("concat", 24), std::pair("skip", 8)}) {
    expect_shapes(trials,
                  encoded_by(tagged("PyramidalLSTMSeqTransducer",
                                    {"layers: 2, reduce_factor: 3",
                                     fmt::format("downsampling_method: {}", method)})),
                  {{"encoder.1.forward.0.input.weight", {16, width}}});
  }
  expect_shapes(
      trials, encoded_by("!ModularSeqTransducer {input_dim: 6, modules: !BiLSTMSeqTransducer {}}"),
      {{"src_embedder.weight", {13, 6}}, {"encoder.modules.0.0.forward.0.input.weight", {16, 6}}});
  trials.run();
}

TEST(Bridges, GiveAStateToEachLayerOfTheDecoder) {
  Trials trials;
  for (const char* tag : {"NoBridge", "LinearBridge"}) {
    const std::string model =
        translator("encoder: !BiLSTMSeqTransducer {layers: 2}, decoder: " +
                   tagged("AutoRegressiveDecoder", {"bridge: " + tagged(tag, {"dec_layers: 2"})}));
    const Ran ran = trials.add({model, one_update()});
    trials.then(tag,
                [=] { EXPECT_TRUE(ran.weights().contains("model.decoder.rnn.1.input.bias")); });
  }
  trials.run();
}

TEST(Bridges, AProjectorTakesThePlaceOfTheLinearMap) {
  Trials trials;
  const auto bridged = [&](const std::string& bridge) {
    return trials.add(
        {.model = translator("decoder: !AutoRegressiveDecoder {bridge: " + bridge + "}"),
         .evaluate = {kLossOfPairs}});
  };
  const std::string half = "param_init: !ConstInitializer {c: 0.5}";
  const Ran given = bridged("!LinearBridge {projector: !Linear {" + half + "}}");
  const Ran own = bridged("!LinearBridge {" + half + "}");
  const Ran other = bridged("!LinearBridge {}");
  trials.run();
  EXPECT_FALSE(given.weights().contains("model.decoder.bridge.weight"));
  EXPECT_EQ(given.score(), own.score());
  EXPECT_NE(given.score(), other.score());
}

TEST(Shapes, OfEveryEmbedderAndTheScorer) {
  Trials trials;
  trials.write("vectors", "a 1 2 3 4 5 6\n");
  trials.write("more", trials.read("vocab") + "f\ng\n");
  const std::string vocab = "vocab: !Vocab {vocab_file: more}";
  const std::string reader = tagged("PlainTextReader", {vocab});
  for (const std::string& start : Strings{"!SimpleWordEmbedder {", "!DenseWordEmbedder {",
                                          "!PretrainedSimpleWordEmbedder {filename: vectors, "}) {
    const auto source = [&](const std::string& argument) {
      return translator(fmt::format("src_embedder: {}emb_dim: 6, {}}}", start, argument));
    };
    expect_shapes(trials, source("vocab_size: 20"), {{"src_embedder.weight", {20, 6}}});
    expect_shapes(trials, source(vocab), {{"src_embedder.weight", {15, 6}}});
    expect_shapes(trials, source("src_reader: " + reader), {{"src_embedder.weight", {15, 6}}});
    expect_shapes(trials,
                  unbridged(fmt::format("embedder: {}emb_dim: 6, trg_reader: {}}}", start, reader)),
                  {{"decoder.embedder.weight", {15, 6}}});
    expect_shapes(
        trials,
        tagged("DefaultTranslator",
               {fmt::format("src_reader: !CompoundReader {{readers: [{}, {}]}}", kLetters, reader),
                "trg_reader: " + kLetters,
                fmt::format("src_embedder: {}emb_dim: 9, factor_dim: 3}}", start)}),
        {{"src_embedder.weight", {13, 6}}, {"src_embedder.factor_1", {15, 3}}});
  }
  expect_shapes(trials, unbridged("scorer: " + tagged("Softmax", {"input_dim: 6", vocab})),
                {{"decoder.scorer.weight", {15, 6}}});
  expect_shapes(trials, unbridged("scorer: !Softmax {trg_reader: " + reader + "}"),
                {{"decoder.scorer.weight", {15, 8}}});
  trials.run();
}

TEST(Shapes, OfLabelersAndLanguageModels) {
  Trials trials;
  const std::string parts =
      "src_embedder: !SimpleWordEmbedder {emb_dim: 6}, transform: !NonLinear {output_dim: 4}, "
      "scorer: !Softmax {vocab_size: 20}";
  const std::string lstm = "!UniLSTMSeqTransducer {hidden_dim: 5}";
  const std::string with_encoder = parts + ", encoder: " + lstm;
  for (const std::string& model :
       {on_letters("SeqLabeler", with_encoder), on_letters("SequenceClassifier", with_encoder),
        tagged("LanguageModel", {"src_reader: " + kLetters, parts, "rnn: " + lstm})}) {
    expect_shapes(trials, model,
                  {{"src_embedder.weight", {13, 6}},
                   {"transform.0.weight", {4, 5}},
                   {"scorer.weight", {20, 4}}});
  }
  trials.run();
}

TEST(Shapes, OfAnnotators) {
  Trials trials;
  // Each reads the 8 columns of the encoder and the 3 of the first tagger. The lemmas take two
  // edits, with and without removing an s, and a CRF has one more label for the sentence's edges.
  expect_shapes(trials, on_trees("Pipeline", R"(steps: [
      !Tagger {hidden_dim: 3},
      !Tagger {columns: lemma, hidden_dim: 5, reads: !Ref model.steps.0, crf: lemma},
      !BiaffineParser {arc_dim: 6, label_dim: 2, distances: true, reads: !Ref model.steps.0},
      !TransitionParser {hidden_dim: 7, reads: !Ref model.steps.0}])"),
                {{"steps.0.hidden.weight", {3, 8}},
                 {"steps.1.hidden.weight", {5, 11}},
                 {"steps.1.lemma.transitions", {2 + 1, 2 + 1}},
                 {"steps.2.arc_roles.weight", {2 * 6, 11}},
                 {"steps.2.distances.weight", {2 * 21, 2 * 6}},
                 {"steps.2.label_roles.weight", {2 * 2, 11}},
                 {"steps.3.places.weight", {8 * 7, 11}}});
  expect_shapes(trials,
                tagged("Segmenter", {kTrees, "emb_dim: 6, buckets: 9",
                                     "transducer: !BiLSTMSeqTransducer {hidden_dim: 4}"}),
                {{"boundary_features", {9 + 1, 6}}, {"ends.weight", {5, 4}}});
  expect_shapes(trials,
                "!AmrParser {pointer_dim: 3, src_reader: !AmrSentenceReader {train_files: graphs}, "
                "trg_reader: !AmrReader {train_files: graphs}}",
                {{"copy.keys.weight", {3, 8}}});
  trials.run();
}

TEST(Shapes, OfSentenceEncoders) {
  Trials trials;
  trials.write("vectors", "the 1 0\ndog 0 1\ncat 1 1\n");
  trials.write("other", "1\txyyzz\t_\t_\t_\t_\t_\t_\t_\t_\n");
  const std::string other = "reader: !ConlluReader {train_files: other}";
  // A table has two rows more than it has words: for the root and for the unknown.
  for (const auto& [encoder, words, width] : std::vector<std::tuple<std::string, int, int>>{
           {"!ColumnEmbedder {emb_dim: 6}", 2, 6},
           {"!ColumnEmbedder {emb_dim: 6, lowercase: false}", 1, 6},
           {"!ColumnEmbedder {emb_dim: 6, min_count: 1}", 4, 6},
           {"!ColumnEmbedder {emb_dim: 6, min_count: 1, " + other + "}", 1, 6},
           {"!CharacterEmbedder {char_dim: 5, " + other + "}", 2, 5},
           {"!VectorEmbedder {filename: vectors, emb_dim: 2}", 3, 2},
           {"!VectorEmbedder {filename: vectors, emb_dim: 2, max_words: 2}", 2, 2}}) {
    expect_shapes(trials, tagger_reading(encoder), {{"encoder.weight", {words + 2, width}}});
  }
  expect_shapes(trials, tagger_reading(R"(!WordEncoder {dim: 5,
      embedders: [!ColumnEmbedder {emb_dim: 3}, !CharacterEmbedder {emb_dim: 4}],
      transducer: !BiLSTMSeqTransducer {hidden_dim: 6}})"),
                {{"encoder.projection.weight", {5, 7}}, {"hidden.weight", {4, 6}}});
  trials.run();
}

}  // namespace xtrain::test
