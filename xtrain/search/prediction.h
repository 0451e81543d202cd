#pragma once

#include <span>
#include <vector>

#include "xtrain/data/batcher.h"
#include "xtrain/data/inputs.h"
#include "xtrain/search/result.h"

namespace xtrain {

// The prediction of one file, or of one caller's inputs, a block at a time.
//
// run() is the loop that all kinds of model share. It cuts a block into batches, gives each batch a
// thread if it can, halves one that does not fit the memory, and stops when asked to. A derived
// class says what the units of work are, and what becomes of a batch of them. It keeps whatever
// changes on the way, so that the Inference and the model can stay constant and be shared.
class Prediction {
 public:
  virtual ~Prediction() = default;

  // A result for each input, in order. Inputs after the limit get none.
  std::vector<Result> run(Inputs inputs);

  // Whether several threads may be in predict(), of this or another Prediction of the same model.
  virtual bool is_reentrant() const { return false; }

 protected:
  // `limit` counts from the start of the file.
  explicit Prediction(const Batcher& batcher, std::optional<int64_t> limit = {})
      : batcher_(batcher), limit_(limit) {}

  // The units of work in inputs(), under indices of the derived class's choice.
  virtual std::vector<Example> plan() = 0;
  // It may be called again with the same units, if it ran out of memory.
  virtual void predict(std::span<const Example> batch) = 0;
  // Completes the results, after the last batch.
  virtual void finish() {}
  // Throws the InputError for a unit that does not fit the memory even alone. By default, a unit is
  // the search for the input of its index.
  [[noreturn]] virtual void refuse(const Example& unit) const;

  // The block that is being run, and its results.
  Inputs& inputs() { return inputs_; }
  const Inputs& inputs() const { return inputs_; }
  Result& result(size_t input) { return results_[input]; }

  // Appends the ids of an input to `sources`. If it is cut to `crop` tokens or to the model's
  // `positions`, its result says so.
  void encode(size_t input, const Reader& reader, PackedIds& sources, size_t crop,
              size_t positions);
  // The sources of a batch whose units are inputs, and their places in the file.
  std::pair<PackedIds, std::vector<uint64_t>> gather(const PackedIds& sources,
                                                     std::span<const Example> batch) const;

 private:
  bool try_to_predict(std::span<const Example> batch);
  void predict_in_parts_that_fit(std::span<const Example> batch);

  const Batcher& batcher_;
  std::optional<int64_t> limit_;
  Inputs inputs_;
  std::vector<Result> results_;
};

}  // namespace xtrain
