#pragma once

#include <future>
#include <memory>
#include <span>
#include <vector>

#include "xtrain/data/training_data.h"

namespace xtrain {

// The batches of one pass over the data, in shuffled order. They are accessed by index, which is
// how a resumed run seeks.
class Epoch {
 public:
  Epoch(std::shared_ptr<const TrainingData> data, const Batcher& batcher, Random random);
  Epoch(const Epoch&) = delete;
  Epoch& operator=(const Epoch&) = delete;

  size_t batch_count() const { return batches_.size(); }
  size_t sentence_count() const { return examples_.size(); }

  // Returns a batch, and prefetches the next one in another thread.
  Batch batch(size_t index);
  // Samples a batch of distinct sentences, independently of the epoch's own batches.
  Batch sample(const Batcher& batcher, Random random) const;
  // A batch of just the pair with the most tokens.
  Batch longest_pair() const;

 private:
  Batch make(size_t index) const { return data_->make_batch(batches_.at(index), random_); }

  std::shared_ptr<const TrainingData> data_;

  Random random_;
  std::vector<Example> examples_;
  std::vector<std::span<Example>> batches_;
  size_t index_ahead_ = 0;
  std::future<Batch> ahead_;  // Declared last, so that it is awaited before the rest is destroyed.
};

}  // namespace xtrain
