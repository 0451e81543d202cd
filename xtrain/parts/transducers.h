#pragma once

#include "xtrain/parts/sequence.h"

namespace xtrain {

// Turns a sequence of vectors into another: an encoder, or a layer of one.
class SeqTransducer : public Component {
 public:
  static constexpr std::string_view kind = "transducer";

  virtual Sequence transduce(const Sequence& input, Pass& pass) const = 0;
  // The most rows that a sentence may have, if what reads the output takes at most
  // `longest_output`.
  virtual double longest_input(double longest_output) const { return longest_output; }
};

// Registers the transducers that have no recurrence.
void register_transducers(Registry& registry);

}  // namespace xtrain
