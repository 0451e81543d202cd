#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "xtrain/kernels/activation.h"
#include "xtrain/pretrained/hub/family.h"
#include "xtrain/text/token.h"

namespace xtrain::hub {

// What a published model's config.json says of it.
struct Architecture {
  struct Stack {
    int64_t layers;
    int64_t heads;
    int64_t ff_dim;
  };

  struct Rotary {
    double global_base;
    double local_base;
    int64_t reach;  // Of a local layer, on each side.
    std::vector<bool> is_local;
  };

  // About how many weights the layers have, and the tables of words.
  int64_t layer_weights() const;
  int64_t table_weights() const { return vocab_size * embedding_dim * (ties_output ? 1 : 2); }

  std::string model_type;
  const Family* family = nullptr;
  Token vocab_size = 0;
  int64_t dim = 0;
  int64_t embedding_dim = 0;
  std::optional<int64_t> head_dim;
  Stack encoder{};
  std::optional<Stack> decoder;
  Activation activation = Activation::gelu;
  double norm_epsilon = 1e-5;
  double dropout = 0;
  double attention_dropout = 0;
  double activation_dropout = 0;

  int64_t positions = 0;         // The longest sequence; 0 if positions are relative.
  int64_t unused_positions = 0;  // Unused rows at the start of the position table.
  int64_t distance_buckets = 0;
  int64_t farthest_distance = 0;
  std::optional<Rotary> rotary;

  bool scales_embeddings = false;  // By sqrt(dim).
  bool scales_output = false;      // By 1 / sqrt(dim), before the output layer.
  bool ties_output = true;
  Token padding = 0;
  Token decoder_start = 0;
};

// Throws an InputError, which names `source`, for a model that xtrain cannot run.
Architecture read_architecture(const std::string& config_json, const std::string& source);

// The labels of a model for token classification, by id. None for any other model.
std::vector<std::string> read_tagger_labels(const std::string& config_json,
                                            const std::string& source);

}  // namespace xtrain::hub
