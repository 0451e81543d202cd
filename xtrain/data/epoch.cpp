#include "xtrain/data/epoch.h"

namespace xtrain {

Epoch::Epoch(std::shared_ptr<const TrainingData> data, const Batcher& batcher, Random random)
    : data_(std::move(data)),

      random_(random),
      examples_(data_->draw(random)),
      batches_(batcher.cut(examples_, random.fork("batcher"))) {
  random.fork("batch order").shuffle(std::span(batches_));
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
