#include "xtrain/data/epoch.h"

#include <algorithm>
#include <set>

namespace xtrain {

Epoch::Epoch(std::shared_ptr<const TrainingData> data, const Batcher& batcher, Random random)
    : data_(std::move(data)),

      random_(random),
      examples_(data_->draw(random)),
      batches_(batcher.cut(examples_, random.fork("batcher"))) {
  random.fork("batch order").shuffle(std::span(batches_));
}

Batch Epoch::sample(const Batcher& batcher, Random random) const {
  // The batcher cuts up a pool, which Floyd's method draws without touching the other sentences.
  constexpr size_t kPoolSize = 4096;
  std::set<size_t> places;
  for (size_t last = examples_.size() - std::min(kPoolSize, examples_.size());
       last < examples_.size(); ++last) {
    if (!places.insert(random.below(last + 1)).second) places.insert(last);
  }
  std::vector<Example> pool;
  std::set<uint32_t> sentences;  // An epoch may hold a weighted corpus more than once.
  for (const size_t place : places) {
    if (sentences.insert(examples_[place].index).second) pool.push_back(examples_[place]);
  }
  random.shuffle(std::span(pool));
  const std::vector<std::span<Example>> batches = batcher.cut(pool, random.fork("batcher"));
  return data_->make_batch(batches[random.below(batches.size())], random);
}

Batch Epoch::longest_pair() const {
  const Example longest = std::ranges::max(
      examples_, {}, [](const Example& example) { return example.src_len + example.trg_len; });
  return data_->make_batch({&longest, 1}, random_);
}

Batch Epoch::batch(size_t index) {
  Batch batch = ahead_.valid() && index_ahead_ == index ? ahead_.get() : make(index);
  if (index + 1 < batch_count()) {
    index_ahead_ = index + 1;
    ahead_ = std::async(std::launch::async, &Epoch::make, this, index_ahead_);
  }
  return batch;
}

}  // namespace xtrain
