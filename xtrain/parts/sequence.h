#pragma once

#include <ATen/core/Tensor.h>

#include <string>
#include <vector>

#include "xtrain/config/component.h"
#include "xtrain/nn/packing.h"
#include "xtrain/nn/tensor.h"

namespace xtrain {

// A layer's state at the end of each sentence. Both parts are [sentences, dim].
struct FinalState {
  Tensor h;
  Tensor c;
};

// A batch of sentences as vectors.
struct Sequence {
  Tensor values;  // [rows, dim]
  Packing rows;
  std::vector<FinalState> finals{};  // Lowest layer first.

  // For a layer without recurrent state: its last row serves as both the final h and c.
  static Sequence ending_at_last_row(const Tensor& values, const Packing& rows);
  // Concatenates each `factor` consecutive rows, padding the end of a sentence with zeros.
  Sequence folded(int64_t factor) const;
  // Keeps the first of each `factor` rows.
  Sequence thinned(int64_t factor) const;
};

// An argument that states the width of an input.
class Width {
 public:
  Width(const Context& context, std::string_view argument, int64_t value)
      : path_(join_path(context.path(), argument)), value_(value) {}

  // Returns `x`, or throws an InputError that names the argument. Models try their parts on a
  // sentence as they are built, so this comes before any training.
  Tensor of(const Tensor& x) const;

 private:
  std::string path_;
  int64_t value_;
};

template <class Args>
constexpr auto width_arg(std::string_view name, int Args::* member, std::string_view help) {
  return arg(name, member, help).or_global("default_layer_dim").at_least(1);
}

template <class Args>
constexpr auto dropout_arg(std::string_view name, double Args::* member, std::string_view help) {
  return arg(name, member, help).or_global("dropout").at_least(0).below(1);
}

template <class Args>
constexpr auto layers_arg(std::string_view name, int Args::* member, std::string_view help) {
  return arg(name, member, help).at_least(1).at_most(1000);
}

constexpr Retired kTruncateDecBatches{"truncate_dec_batches", "false",
                                      "a sentence that has ended never costs anything"};

// The roles of the parts under a model's `src_embedder` and under its `decoder`.
constexpr Trait kEmbedsSource{"embeds the source"};
constexpr Trait kInDecoder{"is in a decoder"};
// A transducer whose output at a position depends on later positions.
constexpr Trait kReadsAhead{"reads ahead"};

void register_parts(Registry& registry);

}  // namespace xtrain
