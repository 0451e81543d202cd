#include "xtrain/pretrained/hub/family.h"

namespace xtrain::hub {
namespace {

std::vector<std::string> shared_table_names() {
  return {"shared.weight", "encoder.embed_tokens.weight", "decoder.embed_tokens.weight",
          "lm_head.weight"};
}

Family t5_family() {
  return {
      .model_type = "t5",
      .class_name = "T5ForConditionalGeneration",
      .tokenizers = {"T5", "ByT5"},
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
          .prefixes = {"", "model."},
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

// Newer files call it tied, though its output layer is its own, and is never scaled.
Family mt5_family() {
  Family family = t5_family();
  family.model_type = "mt5";
  family.class_name = "MT5ForConditionalGeneration";
  family.config.vocab_size.usual = 250112;
  family.config.encoder = {{"num_layers", 8}, {"num_heads", 6}, {"d_ff", 1024}};
  family.config.decoder = {{"num_decoder_layers"}, {"num_heads", 6}, {"d_ff", 1024}};
  family.config.activation.usual = "gated-gelu";
  family.config.ties_output = family.config.scales_output = {.usual = false};
  return family;
}

Family bart_family() {
  return {.model_type = "bart",
          .class_name = "BartForConditionalGeneration",
          .tokenizers = {"Bart"},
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
  family.class_name = "MarianMTModel";
  family.tokenizers = {"Marian"};
  family.config.vocab_size.usual = 58101;
  family.config.padding.usual.reset();
  family.config.decoder_start.usual.reset();
  family.layers = {.positions = LayerOptions::Positions::sinusoidal};
  return family;
}

Family mbart_family() {
  Family family = bart_family();
  family.model_type = "mbart";
  family.class_name = "MBartForConditionalGeneration";
  family.tokenizers = {"MBart50"};
  family.config.required.clear();
  family.layers.pre_norm = true;
  family.weights.final_norm = "{stack}.layer_norm";
  return family;
}

// NLLB is one too.
Family m2m_100_family() {
  Family family = mbart_family();
  family.model_type = "m2m_100";
  family.class_name = "M2M100ForConditionalGeneration";
  family.tokenizers = {"M2M100", "Nllb"};
  family.config.vocab_size.usual = 128112;
  family.config.activation.usual = "relu";
  family.config.attention_dropout.usual = 0.1;
  family.config.scales_embeddings.usual = true;
  family.layers = {.positions = LayerOptions::Positions::fairseq_sinusoidal,
                   .extra_positions = 2,
                   .pre_norm = true};
  family.weights.output_bias.clear();
  return family;
}

}  // namespace

std::vector<Family> translator_families() {
  return {t5_family(),    mt5_family(),    bart_family(),
          mbart_family(), marian_family(), m2m_100_family()};
}

}  // namespace xtrain::hub
