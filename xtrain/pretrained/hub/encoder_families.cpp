#include "xtrain/pretrained/hub/family.h"

namespace xtrain::hub {
namespace {

Family bert_family() {
  return {.model_type = "bert",
          .class_name = "Bert",
          .tokenizers = {"Bert"},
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
  family.class_name = "Roberta";
  family.tokenizers = {"Roberta"};
  family.weights.prefixes = {"roberta.", "bert.", "model."};
  family.config.vocab_size.usual = 50265;
  family.config.padding = {"pad_token_id", 1};
  family.layers.positions_follow_padding = true;
  return family;
}

Family xlm_roberta_family() {
  Family family = roberta_family();
  family.model_type = "xlm-roberta";
  family.class_name = "XLMRoberta";
  family.tokenizers = {"XLMRoberta"};
  family.config.vocab_size.usual = 30522;
  return family;
}

Family camembert_family() {
  Family family = xlm_roberta_family();
  family.model_type = "camembert";
  family.class_name = "Camembert";
  family.tokenizers = {"Camembert", "XLMRoberta"};
  return family;
}

Family electra_family() {
  Family family = bert_family();
  family.model_type = "electra";
  family.class_name = "Electra";
  family.config.dim.usual = 256;
  family.config.embedding_dim = {"embedding_size", 128};
  family.config.encoder.heads.usual = 4;
  family.config.encoder.ff_dim.usual = 1024;
  family.weights.prefixes = {"electra."};
  family.weights.embedding_projection = "embeddings_project";
  return family;
}

Family distilbert_family() {
  return {.model_type = "distilbert",
          .class_name = "DistilBert",
          .tokenizers = {"Bert"},
          .config = {.vocab_size = {"vocab_size", 30522},
                     .dim = {"dim", 768},
                     .encoder = {{"n_layers", 6}, {"n_heads", 12}, {"hidden_dim", 3072}},
                     .activation = {"activation", "gelu"},
                     .norm_epsilon = {.usual = 1e-12},
                     .dropout = {"dropout", 0.1},
                     .attention_dropout = {"attention_dropout", 0.1},
                     .positions = {"max_position_embeddings", 512}},
          .layers = {.has_embedding_norm = true},
          .weights = {.prefixes = {"distilbert."},
                      .words = {"embeddings.word_embeddings.weight"},
                      .positions = "embeddings.position_embeddings.weight",
                      .embedding_norm = "embeddings.LayerNorm",
                      .layer_prefix = "transformer.layer.{layer}.",
                      .layer = {{"self_attention.in",
                                 {"attention.q_lin", "attention.k_lin", "attention.v_lin"}},
                                {"self_attention.out", {"attention.out_lin"}},
                                {"self_attention.norm", {"sa_layer_norm"}},
                                {"feed_forward.in", {"ffn.lin1"}},
                                {"feed_forward.out", {"ffn.lin2"}},
                                {"feed_forward.norm", {"output_layer_norm"}}}}};
}

Family modernbert_family() {
  return {.model_type = "modernbert",
          .class_name = "ModernBert",
          .tokenizers = {"ModernBert"},
          .config = {.required = {{"attention_bias", false},
                                  {"mlp_bias", false},
                                  {"norm_bias", false},
                                  {"classifier_bias", false},
                                  {"classifier_activation", "gelu"},
                                  {"rope_scaling.rope_type", "default"},
                                  {"rope_parameters.full_attention.rope_type", "default"},
                                  {"rope_parameters.sliding_attention.rope_type", "default"}},
                     .vocab_size = {"vocab_size", 50368},
                     .dim = {"hidden_size", 768},
                     .encoder = {{"num_hidden_layers", 22},
                                 {"num_attention_heads", 12},
                                 {"intermediate_size", 1152}},
                     .activation = {"hidden_activation", "gelu"},
                     .norm_epsilon = {"norm_eps", 1e-5},
                     .dropout = {"embedding_dropout", 0},
                     .attention_dropout = {"attention_dropout", 0},
                     .activation_dropout = {"mlp_dropout", 0},
                     .positions = {"max_position_embeddings", 8192},
                     .rotary =
                         ConfigKeys::Rotary{
                             .global_base = {{{"rope_parameters.full_attention.rope_theta"},
                                              {"global_rope_theta", 160'000}}},
                             .local_base = {{{"rope_parameters.sliding_attention.rope_theta"},
                                             {"local_rope_theta", 10'000}}},
                             .window = {"local_attention", 128},
                             .global_every = {"global_attn_every_n_layers", 3},
                             .layer_types = "layer_types"}},
          .layers = {.positions = LayerOptions::Positions::rotary,
                     .has_embedding_norm = true,
                     .pre_norm = true,
                     .first_layer_has_norm = false,
                     .gates_activation = true,
                     .has_biases = false},
          .weights = {.prefixes = {"model."},
                      .words = {"embeddings.tok_embeddings.weight"},
                      .embedding_norm = "embeddings.norm",
                      .final_norm = "final_norm",
                      .layer_prefix = "layers.{layer}.",
                      .layer = {{"self_attention.in", {"attn.Wqkv"}},
                                {"self_attention.out", {"attn.Wo"}},
                                {"self_attention.norm", {"attn_norm"}},
                                {"feed_forward.in", {"mlp.Wi"}},
                                {"feed_forward.out", {"mlp.Wo"}},
                                {"feed_forward.norm", {"mlp_norm"}}},
                      .head_map = "head.dense",
                      .head_norm = "head.norm"}};
}

}  // namespace

std::vector<Family> encoder_families() {
  return {bert_family(),       roberta_family(), xlm_roberta_family(), camembert_family(),
          distilbert_family(), electra_family(), modernbert_family()};
}

}  // namespace xtrain::hub
