#include "xtrain/pretrained/hub/architecture.h"

#include "test/support/scratch.h"

namespace xtrain::test {

// The figures are the defaults of the transformers package's config classes.
TEST(Architecture, AssumesItsFamilysDefaults) {
  const auto read = [](const char* model_type, const char* more = "") {
    return hub::read_architecture(fmt::format(R"({{"model_type": "{}"{}}})", model_type, more),
                                  "m");
  };
  const auto ids_and_positions = [&](const char* model_type) {
    const hub::Architecture model = read(model_type);
    return std::vector<int64_t>{model.vocab_size, model.padding, model.positions,
                                model.unused_positions};
  };
  EXPECT_THAT(ids_and_positions("bert"), ElementsAre(30522, 0, 512, 0));
  EXPECT_THAT(ids_and_positions("roberta"), ElementsAre(50265, 1, 510, 2));
  EXPECT_THAT(ids_and_positions("xlm-roberta"), ElementsAre(30522, 1, 510, 2));
  EXPECT_THAT(ids_and_positions("t5"), ElementsAre(32128, 0, 0, 0));
  EXPECT_THAT(ids_and_positions("bart"), ElementsAre(50265, 1, 1024, 2));
  EXPECT_THAT(ids_and_positions("marian"), ElementsAre(58101, 58100, 1024, 0));
  EXPECT_EQ(read("bart").decoder_start, 2);
  EXPECT_EQ(read("marian").decoder_start, 58100);
  EXPECT_EQ(read("t5", R"(, "num_layers": 3)").decoder.value().layers, 3);
  EXPECT_TRUE(read("t5").ties_output);
  EXPECT_FALSE(read("t5", R"(, "scale_decoder_outputs": false)").ties_output);
  EXPECT_FALSE(read("t5", R"(, "tie_word_embeddings": false)").scales_output);
}

TEST(Architecture, RefusesByName) {
  const std::map<std::string, std::string> errors{
      {R"({"model_type": "gpt2"})",
       "m has the model_type 'gpt2', which xtrain cannot run. It runs bert, roberta, xlm-roberta, "
       "camembert, distilbert, electra, modernbert, t5, mt5, bart, mbart, marian and m2m_100"},
      {"{\n,}", "m: config.json: invalid JSON at byte 3, in line 2"},
      {R"({"model_type": "bert", "position_embedding_type": "relative_key"})",
       R"(has position_embedding_type "relative_key")"},
      {R"({"model_type": "bert", "hidden_act": "mish"})", R"(has hidden_act "mish")"},
      {R"({"model_type": "modernbert", "layer_types": ["full_attention"]})",
       "an entry for each layer"},
      {R"({"model_type": "modernbert", "rope_parameters": {"full_attention": {"rope_type": "yarn"}}})",
       R"(rope_type "yarn")"},
      {R"({"model_type": "bert", "hidden_size": 100})", "100 is no multiple of 12 heads"},
      {R"({"model_type": "t5", "num_layers": "six"})",
       R"(num_layers in config.json must be a whole number from 1 to 1000, got "six")"},
      {R"({"model_type": "bart", "pad_token_id": 60000})", "pad_token_id in config.json"},
      {R"({"model_type": "marian", "share_encoder_decoder_embeddings": false})",
       "has share_encoder_decoder_embeddings false"}};
  for (const auto& [config, error] : errors)
    EXPECT_THAT(error_of([&] { hub::read_architecture(config, "m"); }), HasSubstr(error));
}

TEST(Architecture, HasModernBertsLayersInEitherLayout) {
  for (
      const char* keys :
      {R"("global_rope_theta": 7, "local_rope_theta": 3, "global_attn_every_n_layers": 2)",
       R"("layer_types": ["full_attention", "sliding_attention", "full_attention"], "rope_parameters":
           {"full_attention": {"rope_theta": 7}, "sliding_attention": {"rope_theta": 3}})"}) {
    const hub::Architecture::Rotary rotary =
        hub::read_architecture(
            fmt::format(R"({{"model_type": "modernbert", "num_hidden_layers": 3, {}}})", keys), "m")
            .rotary.value();
    EXPECT_EQ(rotary.global_base, 7);
    EXPECT_EQ(rotary.local_base, 3);
    EXPECT_THAT(rotary.is_local, ElementsAre(false, true, false));
  }
}

// The published model has 615,073,792, with its biases and norms.
TEST(Architecture, CountsTheWeightsOfNllb) {
  const hub::Architecture model =
      hub::read_architecture(R"({"model_type": "m2m_100", "vocab_size": 256206})", "m");
  EXPECT_NEAR(static_cast<double>(model.layer_weights() + model.table_weights()), 615e6, 1e6);
}

TEST(Architecture, GivesTheLabelsOfATaggerOnly) {
  const auto labels = [](const char* head, const char* names) {
    return hub::read_tagger_labels(
        fmt::format(R"({{"architectures": ["Bert{}"], "id2label": {{{}}}}})", head, names), "m");
  };
  EXPECT_THAT(labels("ForTokenClassification", R"("1": "B", "0": "O")"), ElementsAre("O", "B"));
  EXPECT_THAT(labels("ForSequenceClassification", R"("0": "good")"), ElementsAre());
  for (const char* names : {"", R"("0": "O", "2": "B")", R"("0": "a\tb")"})
    EXPECT_THAT(error_of([&] { labels("ForTokenClassification", names); }),
                HasSubstr("a label without spaces"));
}

}  // namespace xtrain::test
