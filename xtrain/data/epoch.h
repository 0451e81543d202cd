#pragma once

#include <future>
#include <memory>
#include <span>
#include <vector>

#include "xtrain/data/training_data.h"

namespace xtrain {

// The batches of one pass over the data, in shuffled order. Any of them can be had at once, which
// is how a resumed run seeks.
class Epoch {
 public:
  Epoch(std::shared_ptr<const TrainingData> data, const Batcher& batcher, Random random);
  Epoch(const Epoch&) = delete;
  Epoch& operator=(const Epoch&) = delete;

  size_t batch_count() const { return batches_.size(); }
  size_t sentence_count() const { return examples_.size(); }

  // Also starts on the next batch, in another thread.
  Batch batch(size_t index);
  // A batch of distinct sentences that are drawn afresh, and is none of the above.
  Batch sample(const Batcher& batcher, Random random) const;
  // The pair with the most tokens, alone.
  Batch longest_pair() const;

 private:
  Batch make(size_t index) const { return data_->make_batch(batches_.at(index), random_); }

  std::shared_ptr<const TrainingData> data_;

  Random random_;
  std::vector<Example> examples_;
  std::vector<std::span<Example>> batches_;
  size_t index_ahead_ = 0;
  std::future<Batch> ahead_;  // Last, so that it is awaited before the rest goes.
};

}  // namespace xtrain
