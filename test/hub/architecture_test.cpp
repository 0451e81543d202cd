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
       "t5, bart and marian"},
      {"{\n,}", "m: config.json: invalid JSON at byte 3, in line 2"},
      {R"({"model_type": "bert", "position_embedding_type": "relative_key"})",
       R"(has position_embedding_type "relative_key")"},
      {R"({"model_type": "bert", "hidden_act": "mish"})", R"(has hidden_act "mish")"},
      {R"({"model_type": "bert", "hidden_size": 100})", "100 is no multiple of 12 heads"},
      {R"({"model_type": "t5", "num_layers": "six"})",
       R"(num_layers in config.json must be a whole number from 1 to 1000, got "six")"},
      {R"({"model_type": "bart", "pad_token_id": 60000})", "pad_token_id in config.json"},
      {R"({"model_type": "marian", "share_encoder_decoder_embeddings": false})",
       "has share_encoder_decoder_embeddings false"}};
  for (const auto& [config, error] : errors)
    EXPECT_THAT(error_of([&] { hub::read_architecture(config, "m"); }), HasSubstr(error));
}

}  // namespace xtrain::test
