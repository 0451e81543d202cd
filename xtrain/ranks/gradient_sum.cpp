#include "xtrain/ranks/gradient_sum.h"

#include <ATen/ops/full.h>
#include <torch/csrc/autograd/function.h>
#include <torch/csrc/autograd/variable.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include "xtrain/nn/recomputation.h"
#include "xtrain/nn/side_by_side.h"

namespace xtrain {
namespace {

// Copies gradients to the host, or gives NaNs if the device has failed: the rank must still take
// part in the sum, or the others would wait for ever.
Tensor on_host_or_nan(const Tensor& gradients) {
  try {
    return gradients.cpu();
  } catch (const c10::Error&) {
    return at::full(gradients.sizes(), NAN, at::kFloat);
  }
}

}  // namespace

// Calls back when a parameter's gradient is complete. Autograd runs a leaf's node after every
// operation that uses the leaf, even if those add their gradients in place.
class GradientSum::Watcher {
 public:
  Watcher(const Tensor& parameter, std::function<void()> finished)
      : node_(torch::autograd::impl::grad_accumulator(parameter)),
        hook_(node_->add_post_hook(std::make_unique<Hook>(std::move(finished)))) {}
  Watcher(const Watcher&) = delete;
  Watcher& operator=(const Watcher&) = delete;
  ~Watcher() { node_->del_post_hook(hook_); }

 private:
  using Gradients = torch::autograd::variable_list;

  struct Hook final : torch::autograd::FunctionPostHook {
    explicit Hook(std::function<void()> call) : call(std::move(call)) {}
    Gradients operator()(const Gradients& outputs, const Gradients& /*inputs*/) override {
      if (!ops::is_recomputing()) call();
      return outputs;
    }

    std::function<void()> call;
  };

  decltype(torch::autograd::impl::grad_accumulator(Tensor())) node_;
  uintptr_t hook_;
};

GradientSum::GradientSum(Ranks& ranks, const ParameterGroups& groups, int64_t bucket_floats)
    : ranks_(ranks) {
  ops::keep_backward_passes_on_one_thread();
  for (const Named<ParameterGroup>& group : groups) {
    if (group.object->frozen()) continue;
    const Tensor& gradients = group.object->gradients();
    int64_t begin = 0;
    for (const Parameter& parameter : group.object->parameters()) {
      const int64_t end = parameter.offset + parameter.size;
      if (parameter.offset == 0 || end - begin > bucket_floats) {
        buckets_.emplace_back();
        begin = parameter.offset;
      }
      buckets_.back().gradients = gradients.slice(0, begin, end);
      ++buckets_.back().parameters;
      // A device may repeat the pass if memory runs out, so its buckets are sent only at the end.
      if (!gradients.is_cpu()) continue;
      watchers_.push_back(std::make_unique<Watcher>(
          parameter.tensor, [this, bucket = buckets_.size() - 1] { note_finished(bucket); }));
    }
  }
}

GradientSum::~GradientSum() = default;

GradientSum::Order GradientSum::during(const std::function<void()>& backward, const Order& order) {
  to_send_.assign(order.rbegin(), order.rend());
  if (order.empty()) {
    to_send_.resize(buckets_.size());
    std::iota(to_send_.rbegin(), to_send_.rend(), 0);
  }
  finished_.clear();
  for (Bucket& bucket : buckets_) bucket.unfinished = bucket.parameters;
  try {
    backward();
  } catch (...) {
    finish();
    throw;
  }
  finish();
  return finished_;
}

void GradientSum::note_finished(size_t bucket) {
  if (buckets_[bucket].unfinished == 0) return;  // This is not the update's last pass.
  if (--buckets_[bucket].unfinished > 0) return;
  finished_.push_back(bucket);
  send_whole_buckets();
}

void GradientSum::send_whole_buckets() {
  for (; !to_send_.empty() && buckets_[to_send_.back()].unfinished == 0; to_send_.pop_back()) {
    Bucket& bucket = buckets_[to_send_.back()];
    bucket.on_host = on_host_or_nan(bucket.gradients);
    ranks_.start_sum(span_of(bucket.on_host));
  }
}

void GradientSum::finish() {
  for (size_t i = 0; i < buckets_.size(); ++i) {
    if (std::exchange(buckets_[i].unfinished, 0) > 0) finished_.push_back(i);
  }
  send_whole_buckets();
  ranks_.finish();
  for (const Bucket& bucket : buckets_) {
    if (ranks_.rank() > 0) {
      bucket.gradients.zero_();
    } else if (!bucket.gradients.is_cpu()) {
      bucket.gradients.copy_(bucket.on_host);
    }
  }
}

}  // namespace xtrain
