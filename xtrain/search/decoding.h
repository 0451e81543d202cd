#pragma once

#include <memory>
#include <span>

#include "xtrain/data/batch.h"
#include "xtrain/data/reader.h"
#include "xtrain/nn/tensor.h"

namespace xtrain {

// All that search knows of a model: a set of hypotheses, one to a row, that grow a token at a time.
class Decoding {
 public:
  virtual ~Decoding() = default;

  // Appends a token to each row, <s> at first. Returns [rows, vocabulary] log-probabilities of the
  // next one, which the caller may change.
  virtual Tensor step(TokenSpan tokens) = 0;
  // Row i becomes a copy of row parents[i]. Rows may be repeated or left out.
  virtual void reorder(std::span<const int32_t> parents) = 0;
};

// What inference needs of a model.
class Predictor {
 public:
  virtual ~Predictor() = default;

  virtual const Reader& src_reader() const = 0;
  virtual const Reader& trg_reader() const = 0;
};

// A model that writes its output token by token.
class Generator {
 public:
  virtual ~Generator() = default;

  // One row for each source.
  virtual std::unique_ptr<Decoding> start(const PackedIds& sources) const = 0;
};

}  // namespace xtrain
