#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "xtrain/nn/parameters.h"
#include "xtrain/ranks/ranks.h"

namespace xtrain {

// Adds the ranks' gradients into those of rank 0 while the backward pass is still running. The flat
// buffers are cut into buckets, and each is sent as soon as its parameters' gradients are complete.
class GradientSum {
 public:
  // Buckets, by number. All ranks must send them in the same order.
  using Order = std::vector<size_t>;

  // Call start_training() on the groups first.
  GradientSum(Ranks& ranks, const ParameterGroups& groups, int64_t bucket_floats = 1 << 19);
  GradientSum(const GradientSum&) = delete;
  GradientSum& operator=(const GradientSum&) = delete;
  ~GradientSum();

  // Runs an update's last backward pass and sums the gradients. It sums even if the pass throws,
  // since the other ranks are waiting. Only rank 0 is left with gradients. Returns the order in
  // which the buckets were completed, to be passed in for the next pass of the same kind. An empty
  // `order` means the order of the buffers.
  Order during(const std::function<void()>& backward, const Order& order);

 private:
  struct Bucket {
    Tensor gradients;
    int parameters = 0;
    int unfinished = 0;
    Tensor on_host{};
  };
  class Watcher;

  void note_finished(size_t bucket);
  void send_whole_buckets();
  void finish();

  Ranks& ranks_;
  std::vector<Bucket> buckets_;
  std::vector<std::unique_ptr<Watcher>> watchers_;
  Order to_send_;  // The next is at the back.
  Order finished_;
};

}  // namespace xtrain
