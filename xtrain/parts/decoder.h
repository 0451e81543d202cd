#pragma once

#include "xtrain/parts/attenders.h"
#include "xtrain/parts/bridges.h"
#include "xtrain/parts/embedders.h"
#include "xtrain/parts/scorers.h"
#include "xtrain/parts/transducers.h"
#include "xtrain/search/decoding.h"

namespace xtrain {

class Decoder : public Component {
 public:
  static constexpr std::string_view kind = "decoder";

  // Runs the decoder with teacher forcing, and returns the scorer's input for each target token.
  virtual Tensor follow(const Sequence& source, const Attender& attender, const Batch& batch,
                        Pass& pass) const = 0;
  // Starts decoding. Its log-probabilities cover the first `vocab_size` ids.
  virtual std::unique_ptr<Decoding> start(const Sequence& source, const Attender& attender,
                                          Token vocab_size) const = 0;
  virtual const Scorer& scorer() const = 0;
  // Throws an InputError unless it can read and write all that the reader gives.
  virtual void serve(Reader& reader) const = 0;
};

}  // namespace xtrain
