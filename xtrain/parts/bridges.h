#pragma once

#include "xtrain/parts/sequence.h"

namespace xtrain {

// Makes a decoder's first state from the encoder's last.
class Bridge : public Component {
 public:
  static constexpr std::string_view kind = "bridge";

  // The first state of each of the decoder's layers.
  virtual std::vector<FinalState> first_states(const Sequence& source) const = 0;
};

void register_bridges(Registry& registry);

}  // namespace xtrain
