#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "xtrain/pretrained/hub/architecture.h"

namespace xtrain::hub {

// Where a published model has one of a Backbone's parameters.
struct PublishedPlace {
  enum class Kind : uint8_t {
    stacked,       // The named tensors, one below the other.
    words,         // A row for each token, under any one of the names.
    output_layer,  // Likewise. Only the first name is its own; the others are those of a tied
                   // table.
    output_bias,   // A number for each token, as one row. A file may lack it.
    positions,     // Without the unused rows at the top, and plus the first token type.
  };

  Kind kind;
  std::vector<std::string> names;  // Without any of the family's prefixes.
};

// `parameter` is like "embeddings.words" or "encoder.3.feed_forward.in.weight".
PublishedPlace published_place(const Architecture& model, std::string_view parameter);

}  // namespace xtrain::hub
