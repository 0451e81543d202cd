#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "xtrain/base/random.h"
#include "xtrain/base/tallies.h"
#include "xtrain/kernels/dropout_mask.h"
#include "xtrain/nn/tensor.h"

namespace xtrain {

// The layout of a packed [tokens, dim] tensor, which holds a batch's sentences end to end without
// padding: which rows belong to which sentence, and each row's position. Each row also has a key
// that seeds its dropout mask, so a sentence gets the same mask in any batch. Cheap to copy.
class Packing {
 public:
  // Without `sentence_ids`, the sentences are numbered from 0.
  explicit Packing(std::vector<int64_t> offsets, std::span<const uint64_t> sentence_ids = {});

  // One row a sentence, all at the same position: a step of decoding.
  static Packing at_position(int64_t rows, int32_t position);

  // One row for each sentence, with the given dropout keys.
  static Packing of_keys(std::vector<uint32_t> keys);
  // The same sentences with each length divided by `factor`, rounded up.
  Packing shortened(int64_t factor) const;

  int64_t sentences() const { return static_cast<int64_t>(data_->offsets.size()) - 1; }
  int64_t rows() const { return data_->offsets.back(); }
  int64_t offset(int64_t sentence) const { return data_->offsets[sentence]; }
  int64_t length(int64_t sentence) const { return offset(sentence + 1) - offset(sentence); }
  // One more than the highest position.
  int64_t longest() const { return data_->longest; }

  std::span<const int32_t> positions() const { return data_->positions; }
  // A hash of each row's sentence and position.
  std::span<const uint32_t> row_keys() const { return data_->row_keys; }
  // Whether the keys were given, so that rows or steps may share a mask.
  bool has_given_keys() const { return data_->has_given_keys; }
  uint32_t sentence_key(int64_t sentence) const { return data_->row_keys[offset(sentence)]; }

 private:
  struct Data {
    std::vector<int64_t> offsets;
    std::vector<int32_t> positions;
    std::vector<uint32_t> row_keys;
    int64_t longest = 0;
    bool has_given_keys = false;
  };

  std::shared_ptr<Data> data_;
};

// One use of dropout in one forward pass. The default drops nothing.
class Dropout {
 public:
  Dropout() = default;
  Dropout(double rate, uint32_t site, const Packing& rows);

  double rate() const { return rate_; }
  bool is_variational() const;
  // The mask for the fused kernels. It is valid while this object lives.
  kernels::DropoutMask mask() const;
  // The mask for `x`, on its device. It is made once for all the steps of a loop.
  Tensor factors_for(const Tensor& x) const;

 private:
  struct Shared;

  double rate_ = 0;
  uint32_t site_ = 0;
  std::shared_ptr<Shared> shared_;
};

// The context of one forward pass, which is handed to every layer. It says whether the model is
// training, supplies the random streams for dropout and noise, and collects the statistics that
// training reports.
class Pass {
 public:
  static Pass training(Random random) { return {true, random}; }
  static Pass evaluation() { return {false, Random()}; }

  bool is_training() const { return training_; }
  // Whether layers that can should keep only their inputs, and run again for the backward pass.
  bool recomputes() const { return recomputes_; }
  void recompute() { recomputes_ = true; }
  // Returns a new random stream. The n-th call gives the same stream in all batches of an update.
  Random draw() { return Random(random_.next()); }

  Dropout dropout(double rate, const Packing& rows) {
    if (!training_ || rate == 0) return {};
    return {rate, static_cast<uint32_t>(random_.next()), rows};
  }

  // Statistics that a model adds here are reported beside the training loss.
  Tallies& tallies() { return tallies_; }

 private:
  Pass(bool training, Random random) : training_(training), random_(random) {}

  bool training_;
  bool recomputes_ = false;
  Random random_;
  Tallies tallies_;
};

}  // namespace xtrain
