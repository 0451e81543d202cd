#include "xtrain/pretrained/hub/family.h"

namespace xtrain::hub {
namespace {

Family bert_family() {
  return {.model_type = "bert",
          .config = {.required = {{"position_embedding_type", "absolute"}, {"is_decoder", false}},
                     .vocab_size = {"vocab_size", 30522},
                     .dim = {"hidden_size", 768},
                     .encoder = {{"num_hidden_layers", 12},
                                 {"num_attention_heads", 12},
                                 {"intermediate_size", 3072}},
                     .activation = {"hidden_act", "gelu"},
                     .norm_epsilon = {"layer_norm_eps", 1e-12},
                     .dropout = {"hidden_dropout_prob", 0.1},
                     .attention_dropout = {"attention_probs_dropout_prob", 0.1},
                     .positions = {"max_position_embeddings", 512}},
          .layers = {.has_embedding_norm = true},
          .weights = {
              .prefixes = {"bert.", "roberta.", "model."},
              .words = {"embeddings.word_embeddings.weight"},
              .positions = "embeddings.position_embeddings.weight",
              .token_types = "embeddings.token_type_embeddings.weight",
              .embedding_norm = "embeddings.LayerNorm",
              .layer_prefix = "encoder.layer.{layer}.",
              .layer = {{"self_attention.in",
                         {"attention.self.query", "attention.self.key", "attention.self.value"}},
                        {"self_attention.out", {"attention.output.dense"}},
                        {"self_attention.norm", {"attention.output.LayerNorm"}},
                        {"feed_forward.in", {"intermediate.dense"}},
                        {"feed_forward.out", {"output.dense"}},
                        {"feed_forward.norm", {"output.LayerNorm"}}}}};
}

Family roberta_family() {
  Family family = bert_family();
  family.model_type = "roberta";
  family.config.vocab_size.usual = 50265;
  family.config.padding = {"pad_token_id", 1};
  family.layers.positions_follow_padding = true;
  return family;
}

Family xlm_roberta_family() {
  Family family = roberta_family();
  family.model_type = "xlm-roberta";
  family.config.vocab_size.usual = 30522;
  return family;
}

std::vector<std::string> shared_table_names() {
  return {"shared.weight", "encoder.embed_tokens.weight", "decoder.embed_tokens.weight",
          "lm_head.weight"};
}

Family t5_family() {
  return {
      .model_type = "t5",
      .config = {.vocab_size = {"vocab_size", 32128},
                 .dim = {"d_model", 512},
                 .head_dim = {"d_kv", 64},
                 .encoder = {{"num_layers", 6}, {"num_heads", 8}, {"d_ff", 2048}},
                 .decoder = {{{"num_decoder_layers"}, {"num_heads", 8}, {"d_ff", 2048}}},
                 .activation = {"feed_forward_proj", "relu"},
                 .norm_epsilon = {"layer_norm_epsilon", 1e-6},
                 .dropout = {"dropout_rate", 0.1},
                 .attention_dropout = {"dropout_rate", 0.1},
                 .activation_dropout = {"dropout_rate", 0.1},
                 .distance_buckets = {"relative_attention_num_buckets", 32},
                 .farthest_distance = {"relative_attention_max_distance", 128},
                 .ties_output = {"tie_word_embeddings", true},
                 .scales_output = {"scale_decoder_outputs"},
                 .padding = {"pad_token_id", 0},
                 .decoder_start = {"decoder_start_token_id"}},
      .layers = {.positions = LayerOptions::Positions::relative,
                 .pre_norm = true,
                 .rms_norm = true,
                 .has_biases = false,
                 .scales_attention = false,
                 .drops_output = true},
      .weights = {
          .prefixes = {"model."},
          .words = shared_table_names(),
          .final_norm = "{stack}.final_layer_norm",
          .output_weight = "lm_head.weight",
          .layer_prefix = "{stack}.block.{layer}.layer.",
          .layer = {{"distances", {"0.SelfAttention.relative_attention_bias"}},
                    {"self_attention.in",
                     {"0.SelfAttention.q", "0.SelfAttention.k", "0.SelfAttention.v"}},
                    {"self_attention.out", {"0.SelfAttention.o"}},
                    {"self_attention.norm", {"0.layer_norm"}},
                    {"feed_forward.in", {"1.DenseReluDense.wi"}},
                    {"feed_forward.gated_in", {"1.DenseReluDense.wi_0", "1.DenseReluDense.wi_1"}},
                    {"feed_forward.out", {"1.DenseReluDense.wo"}},
                    {"feed_forward.norm", {"1.layer_norm"}}},
          .decoder_layer = {
              {"source_attention.in", {"1.EncDecAttention.q"}},
              {"source_attention.kv", {"1.EncDecAttention.k", "1.EncDecAttention.v"}},
              {"source_attention.out", {"1.EncDecAttention.o"}},
              {"source_attention.norm", {"1.layer_norm"}},
              {"feed_forward.in", {"2.DenseReluDense.wi"}},
              {"feed_forward.gated_in", {"2.DenseReluDense.wi_0", "2.DenseReluDense.wi_1"}},
              {"feed_forward.out", {"2.DenseReluDense.wo"}},
              {"feed_forward.norm", {"2.layer_norm"}}}}};
}

Family bart_family() {
  return {.model_type = "bart",
          .config = {.required = {{"share_encoder_decoder_embeddings", true},
                                  {"normalize_before", false}},
                     .vocab_size = {"vocab_size", 50265},
                     .dim = {"d_model", 1024},
                     .encoder = {{"encoder_layers", 12},
                                 {"encoder_attention_heads", 16},
                                 {"encoder_ffn_dim", 4096}},
                     .decoder = {{{"decoder_layers", 12},
                                  {"decoder_attention_heads", 16},
                                  {"decoder_ffn_dim", 4096}}},
                     .activation = {"activation_function", "gelu"},
                     .dropout = {"dropout", 0.1},
                     .attention_dropout = {"attention_dropout", 0},
                     .activation_dropout = {"activation_dropout", 0},
                     .positions = {"max_position_embeddings", 1024},
                     .scales_embeddings = {"scale_embedding", false},
                     .ties_output = {"tie_word_embeddings", true},
                     .padding = {"pad_token_id", 1},
                     .decoder_start = {"decoder_start_token_id", 2}},
          .layers = {.extra_positions = 2, .has_embedding_norm = true},
          .weights = {.prefixes = {"model."},
                      .words = shared_table_names(),
                      .positions = "{stack}.embed_positions.weight",
                      .embedding_norm = "{stack}.layernorm_embedding",
                      .output_weight = "lm_head.weight",
                      .output_bias = "final_logits_bias",
                      .layer_prefix = "{stack}.layers.{layer}.",
                      .layer = {{"self_attention.in",
                                 {"self_attn.q_proj", "self_attn.k_proj", "self_attn.v_proj"}},
                                {"self_attention.out", {"self_attn.out_proj"}},
                                {"self_attention.norm", {"self_attn_layer_norm"}},
                                {"feed_forward.in", {"fc1"}},
                                {"feed_forward.out", {"fc2"}},
                                {"feed_forward.norm", {"final_layer_norm"}}},
                      .decoder_layer = {
                          {"source_attention.in", {"encoder_attn.q_proj"}},
                          {"source_attention.kv", {"encoder_attn.k_proj", "encoder_attn.v_proj"}},
                          {"source_attention.out", {"encoder_attn.out_proj"}},
                          {"source_attention.norm", {"encoder_attn_layer_norm"}}}}};
}

Family marian_family() {
  Family family = bart_family();
  family.model_type = "marian";
  family.config.vocab_size.usual = 58101;
  family.config.padding.usual.reset();
  family.config.decoder_start.usual.reset();
  family.layers = {.positions = LayerOptions::Positions::sinusoidal};
  return family;
}

}  // namespace

std::span<const Family> families() {
  static const std::vector kFamilies{bert_family(), roberta_family(), xlm_roberta_family(),
                                     t5_family(),   bart_family(),    marian_family()};
  return kFamilies;
}

}  // namespace xtrain::hub
