#pragma once

#include "xtrain/parts/sequence.h"

namespace xtrain {

// Turns a sequence of vectors into another: an encoder, or a layer of one.
class SeqTransducer : public Component {
 public:
  static constexpr std::string_view kind = "transducer";

  virtual Sequence transduce(const Sequence& input, Pass& pass) const = 0;
};

// Those without recurrence.
void register_transducers(Registry& registry);

}  // namespace xtrain
