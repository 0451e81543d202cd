#include "xtrain/pretrained/hub/architecture.h"

#include "test/support/scratch.h"

namespace xtrain::test {

TEST(Architecture, RefusesByName) {
  const std::map<std::string, std::string> errors{
      {R"({"model_type": "gpt2"})", "m has the model_type 'gpt2', which xtrain cannot run"},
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
