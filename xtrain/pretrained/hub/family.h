#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace xtrain::hub {

// A key of config.json, and the value that the transformers package assumes without it. A setting
// with no name is fixed at that value. Dots in a name lead into nested objects.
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

  // Rotary positions, in layers that see the whole sentence or only a window. Each base has a key
  // in the newer layout of config.json, and one in the older.
  struct Rotary {
    std::array<ConfigKey<double>, 2> global_base;
    std::array<ConfigKey<double>, 2> local_base;
    ConfigKey<int64_t> window;
    ConfigKey<int64_t> global_every;
    const char* layer_types;  // A list that overrides global_every.
  };

  // Keys that select a variant that xtrain lacks, with the only value that they may have.
  std::vector<std::pair<const char*, std::variant<bool, const char*>>> required{};
  ConfigKey<int64_t> vocab_size;
  ConfigKey<int64_t> dim;
  ConfigKey<int64_t> embedding_dim{};  // dim by default.
  ConfigKey<int64_t> head_dim{};       // dim / heads if the key has no name.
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
  std::optional<Rotary> rotary{};
  ConfigKey<bool> scales_embeddings{.usual = false};
  ConfigKey<bool> ties_output{.usual = true};
  ConfigKey<bool> scales_output{.usual = false};  // As ties_output by default.
  ConfigKey<int64_t> padding{.usual = 0};         // The last id by default.
  ConfigKey<int64_t> decoder_start{};             // The padding by default.
};

// How a family's layers differ from those of others.
struct LayerOptions {
  enum class Positions : uint8_t { learned, sinusoidal, fairseq_sinusoidal, relative, rotary };

  Positions positions = Positions::learned;
  // Positions at the start that are unused, and that config.json does not count.
  int64_t extra_positions = 0;
  // The first position is the padding's id plus 1, and config.json counts the rows before it.
  bool positions_follow_padding = false;
  bool has_embedding_norm = false;
  bool pre_norm = false;  // Before each sublayer and after the stack, not after each sublayer.
  bool first_layer_has_norm = true;  // Before its attention.
  bool gates_activation = false;     // Even though config.json names a plain one.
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

  // A file may put them before all names. A model with a head has the first before all but the
  // head's.
  std::vector<std::string> prefixes;
  std::vector<std::string> words;  // A file holds a tied table under any one of its names.
  std::string positions{};
  std::string token_types{};
  std::string embedding_norm{};
  std::string embedding_projection{};
  std::string final_norm{};
  std::string output_weight{};
  std::string output_bias{};
  std::string layer_prefix;
  // With a gated activation, "feed_forward.gated_in" takes the place of "feed_forward.in".
  Layer layer;
  Layer decoder_layer{};  // What a decoder's layer adds, or names otherwise.
  // A tagger has a linear "classifier". In some families a linear map, GELU and a norm come first.
  std::string head_map{};
  std::string head_norm{};
};

// The published models of one model_type, as a configuration of our layers.
struct Family {
  std::string model_type;
  // A translator's class in Python. An encoder's lacks its ending, such as "Model".
  std::string class_name;
  std::vector<std::string> tokenizers;  // Names of TokenizerSchemes, the usual one first.
  ConfigKeys config;
  LayerOptions layers;
  WeightNames weights;
};

std::vector<Family> encoder_families();
std::vector<Family> translator_families();

// Throws an InputError, which names `source`, if xtrain has no such family.
const Family& family_of(std::string_view model_type, const std::string& source);

}  // namespace xtrain::hub
