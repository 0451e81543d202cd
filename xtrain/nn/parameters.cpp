#include "xtrain/nn/parameters.h"

#include "xtrain/nn/device.h"

#include <ATen/ops/empty.h>
#include <ATen/ops/zeros.h>

#include <cmath>
#include <utility>

namespace xtrain {
namespace {

constexpr int64_t kFloatsPerCacheLine = 16;

// A view that autograd does not track, so that writing to the buffer does not change its version.
Tensor view_of(const Tensor& buffer, const Parameter& parameter) {
  return buffer.narrow(0, parameter.offset, parameter.size).view(parameter.shape).variable_data();
}

}  // namespace

Init Init::glorot(int64_t inputs, int64_t outputs) {
  return {.spread = std::sqrt(6.0 / static_cast<double>(inputs + outputs))};
}

Tensor ParameterGroup::declare(std::string name, std::vector<int64_t> shape, Init init,
                               int64_t matrices) {
  TORCH_CHECK(!weights_.defined(), "parameter ", name, " is declared after allocate()");
  // Bytes of overhead for each parameter, which add up in an absurdly deep model.
  constexpr double kBookkeeping = 1024;
  double elements = 1;
  for (const int64_t extent : shape) elements *= static_cast<double>(extent);
  require_memory(weight_bytes() + (elements * static_cast<double>(c10::elementSize(type_))) +
                     (kBookkeeping * static_cast<double>(parameters_.size())),
                 "the weights", available_bytes_, memory_notes_.advice);
  const auto size = static_cast<int64_t>(elements);
  parameters_.emplace_back(std::move(name), std::move(shape), size_, size, matrices, init,
                           at::empty({0}, at::device(compute_device()).dtype(at::kFloat)));
  size_ += (size + kFloatsPerCacheLine - 1) / kFloatsPerCacheLine * kFloatsPerCacheLine;
  return parameters_.back().tensor;
}

void ParameterGroup::adopt(std::string name, const Tensor& tensor) {
  declare(std::move(name), tensor.sizes().vec(), {});
  parameters_.back().tensor = tensor;
}

void ParameterGroup::allocate(Random random) {
  const Tensor initial = at::zeros({size_}, at::kFloat);
  for (const Parameter& parameter : parameters_) {
    const Tensor view = view_of(initial, parameter);
    if (parameter.tensor.numel() > 0) {
      view.copy_(parameter.tensor.detach());
    } else {
      Random stream = random.fork(parameter.name);
      for (float& weight : span_of(view)) {
        const double draw = parameter.init.normal ? stream.normal() : (2 * stream.uniform()) - 1;
        weight = static_cast<float>(parameter.init.centre + (parameter.init.spread * draw));
      }
    }
  }
  place(initial);
}

void ParameterGroup::allocate_zeros() { place(at::zeros({size_}, type_)); }

void ParameterGroup::place(const Tensor& initial) {
  weights_ = initial.to(compute_device(), type_);
  for (const Parameter& parameter : parameters_) {
    parameter.tensor.set_data(view_of(weights_, parameter));
    parameter.tensor.set_requires_grad(false);
  }
}

void ParameterGroup::start_training() {
  TORCH_CHECK(weights_.defined(), "a parameter group was never allocated");
  if (frozen_ || gradients_.defined()) return;
  gradients_ = weights_.new_zeros({size_});
  for (const Parameter& parameter : parameters_) {
    parameter.tensor.set_requires_grad(true);
    parameter.tensor.mutable_grad() = view_of(gradients_, parameter);
  }
}

int64_t ParameterGroup::count_weights() const {
  int64_t count = 0;
  for (const Parameter& parameter : parameters_) count += parameter.size;
  return count;
}

double ParameterGroup::weight_bytes() const {
  return static_cast<double>(size_ * c10::elementSize(type_));
}

ParameterGroups parameter_groups(const Named<Weighted>& owner) {
  const auto& [path, object, tag, origin] = owner;
  ParameterGroups groups;
  for (auto& [part, group] : object->groups()) {
    if (group.parameters().empty()) continue;
    groups.push_back({join_path(path, part), {object, &group}, tag, origin});
    if (origin) groups.back().origin = {origin->model_file, join_path(origin->path, part)};
  }
  return groups;
}

ParameterGroups parameter_groups(const Context& context) {
  ParameterGroups groups;
  for (const Named<Weighted>& owner : context.built<Weighted>()) {
    std::ranges::move(parameter_groups(owner), std::back_inserter(groups));
  }
  return groups;
}

std::span<float> span_of(const Tensor& x) {
  TORCH_CHECK(x.is_cpu() && x.is_contiguous(), "expected a contiguous tensor on the CPU");
  return {x.data_ptr<float>(), static_cast<size_t>(x.numel())};
}

}  // namespace xtrain
