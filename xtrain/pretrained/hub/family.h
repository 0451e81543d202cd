#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

namespace xtrain::hub {

// A key of config.json, and the value that the transformers package assumes without it. A setting
// with no name is fixed at that value.
template <class Value>
struct ConfigKey {
  const char* name = nullptr;
  std::optional<Value> usual{};
};

// Where a family's config.json gives each part of an Architecture.
struct ConfigKeys {
  struct Stack {
    ConfigKey<int64_t> layers;  // The decoder has the encoder's number by default.
    ConfigKey<int64_t> heads;
    ConfigKey<int64_t> ff_dim;
  };

  // Keys that select a variant that xtrain lacks, with the only value that they may have.
  std::vector<std::pair<const char*, std::variant<bool, const char*>>> required{};
  ConfigKey<int64_t> vocab_size;
  ConfigKey<int64_t> dim;
  ConfigKey<int64_t> head_dim{};  // dim / heads if the key has no name.
  Stack encoder;
  std::optional<Stack> decoder{};
  ConfigKey<std::string> activation;
  ConfigKey<double> norm_epsilon{.usual = 1e-5};
  ConfigKey<double> dropout;
  ConfigKey<double> attention_dropout;
  ConfigKey<double> activation_dropout{.usual = 0};
  ConfigKey<int64_t> positions{};
  ConfigKey<int64_t> distance_buckets{};
  ConfigKey<int64_t> farthest_distance{};
  ConfigKey<bool> scales_embeddings{.usual = false};
  ConfigKey<bool> ties_output{.usual = true};
  ConfigKey<bool> scales_output{.usual = false};  // As ties_output by default.
  ConfigKey<int64_t> padding{.usual = 0};         // The last id by default.
  ConfigKey<int64_t> decoder_start{};             // The padding by default.
};

// How a family's layers differ from those of others.
struct LayerOptions {
  enum class Positions : uint8_t { learned, sinusoidal, relative };

  Positions positions = Positions::learned;
  // Rows at the top of the positions' table that config.json does not count.
  int64_t extra_positions = 0;
  // The first position is the padding's id plus 1, and config.json counts the rows before it.
  bool positions_follow_padding = false;
  bool has_embedding_norm = false;
  bool pre_norm = false;  // Before each sublayer and after the stack, not after each sublayer.
  bool rms_norm = false;
  bool has_biases = true;
  bool scales_attention = true;  // By 1 / sqrt(head dim).
  bool drops_output = false;     // Dropout on the output of each stack.
};

// The names of a family's tensors. {stack} stands for "encoder" or "decoder", and {layer} for a
// layer's number. Linear maps and norms are named without their ".weight" and ".bias".
struct WeightNames {
  // For each of our maps and norms, the published ones that are stacked in it.
  using Layer = std::map<std::string, std::vector<std::string>>;

  std::vector<std::string> prefixes;  // A file may put them before all names.
  std::vector<std::string> words;     // A file holds a tied table under any one of its names.
  std::string positions{};
  std::string token_types{};
  std::string embedding_norm{};
  std::string final_norm{};
  std::string output_weight{};
  std::string output_bias{};
  std::string layer_prefix;
  // With a gated activation, "feed_forward.gated_in" takes the place of "feed_forward.in".
  Layer layer;
  Layer decoder_layer{};  // What a decoder's layer adds, or names otherwise.
};

// The published models of one model_type, as a configuration of our layers.
struct Family {
  std::string model_type;
  ConfigKeys config;
  LayerOptions layers;
  WeightNames weights;
};

// All the model families that xtrain can run.
std::span<const Family> families();

}  // namespace xtrain::hub
