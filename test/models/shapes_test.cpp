#include "test/models/model_bench.h"

namespace xtrain::test {
namespace {

int64_t weights_in(const std::string& tag, const std::string& arguments) {
  Context context;
  small_model(tag, arguments, context);
  int64_t count = 0;
  for (const auto& group : parameter_groups(context)) count += group.object->count_weights();
  return count;
}

std::string misfit_in(const std::string& tag, const std::string& arguments) {
  std::string message;
  log_of([&] { message = error_of([&] { weights_in(tag, arguments); }); });
  return message;
}

}  // namespace

TEST(Transformer, CountsItsWeights) {
  // Attention has 4 × 72 + 16 weights, the feed-forward layer 288 + 264 + 16, a last norm 16.
  constexpr int kLayers = (2 * (304 + 568)) + (2 * (304 + 304 + 568)) + (2 * 16);
  EXPECT_EQ(weights_in("!Transformer", "layers: 2"), kLayers + 88 + 11);
  EXPECT_EQ(weights_in("!Transformer", "layers: 2, tie_embeddings: false"),
            kLayers + (3 * 88) + 11);
}

TEST(DefaultTranslator, CountsItsWeightsAndSharesItsWidths) {
  const auto expected = [](int encoder) {
    const int half = encoder / 2;
    const int lstms = (2 * 4 * half * (8 + half + 1)) + (4 * 8 * (8 + encoder + 8 + 1));
    const int attender = (8 * (encoder + 1 + 8)) + 8;
    return (2 * 88) + lstms + attender + (8 * (8 + encoder + 1)) + (11 * 9);
  };
  EXPECT_EQ(weights_in("!DefaultTranslator", ""), expected(8));
  EXPECT_EQ(weights_in("!DefaultTranslator",
                       "encoder: !BiLSTMSeqTransducer {hidden_dim: 6}, "
                       "decoder: !AutoRegressiveDecoder {bridge: !NoBridge {}}"),
            expected(6));
}

TEST(DefaultTranslator, TakesOlderSpellings) {
  EXPECT_EQ(weights_in("!DefaultTranslator",
                       R"(truncate_dec_batches: false, trg_embedder: !DenseWordEmbedder {},
                encoder: !BiLSTMSeqTransducer {dropout: 0.1},
                decoder: !AutoRegressiveDecoder {rnn_layer: !UniLSTMSeqTransducer {},
                  scorer: !Softmax {output_projector: !Ref model.trg_embedder}})"),
            weights_in("!DefaultTranslator", "") - 88);
  EXPECT_THAT(misfit_in("!DefaultTranslator",
                        "encoder: !BiLSTMSeqTransducer {dropout: 0.1, var_dropout: 0.2}"),
              HasSubstr("older spelling of 'var_dropout'"));
}

TEST(Models, NameWhatDoesNotFitAsTheyAreBuilt) {
  for (const auto& [tag, arguments, message] : std::vector<std::array<std::string, 3>>{
           {"!DefaultTranslator", "encoder: !BiLSTMSeqTransducer {hidden_dim: 6}",
            "model.decoder.bridge.dec_dim is 8"},
           {"!DefaultTranslator",
            "decoder: !AutoRegressiveDecoder {rnn: !UniLSTMSeqTransducer {layers: 2}}",
            "the encoder has 1"},
           {"!DefaultTranslator", "src_embedder: !SimpleWordEmbedder {vocab_size: 5}",
            "room for 5 ids, but its reader has 11"},
           {"!DefaultTranslator", "trg_reader: !IDReader {}", "how many ids"},
           {"!SeqLabeler", "encoder: !PyramidalLSTMSeqTransducer {layers: 2}",
            "shortens the sentence"},
           {"!SequenceClassifier", "trg_reader: !IDReader {}", "give it vocab or vocab_size"},
           {"!EnsembleTranslator", R"(models: [!Transformer {src_reader: !Ref model.src_reader,
                                         trg_reader: !PlainTextReader {vocab_size: 12}}])",
            "other vocabularies"}}) {
    EXPECT_THAT(misfit_in(tag, arguments), HasSubstr(message));
  }
}

}  // namespace xtrain::test
