#pragma once

#include <ATen/core/Tensor.h>

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <map>
#include "xtrain/base/memory.h"
#include "xtrain/base/random.h"
#include "xtrain/config/context.h"
#include "xtrain/nn/tensor.h"

namespace xtrain {

// Initial values: uniform in centre ± spread, or normal with that mean and deviation.
struct Init {
  double centre = 0;
  double spread = 0;
  bool normal = false;

  static Init glorot(int64_t inputs, int64_t outputs);
};

struct Parameter {
  std::string name;  // Within its group.
  std::vector<int64_t> shape;
  int64_t offset;  // In the group's buffers.
  int64_t size;
  // How many hidden-layer matrices are stacked in its rows (query, key and value make 3). It is 0
  // for embeddings, output layers and vectors, which Muon leaves to Adam.
  int64_t matrices;
  Init init;
  Tensor tensor;
};

// The weights of one component, end to end in one buffer, and their gradients in another. Layers
// hold named, 64-byte aligned views. Declare every parameter, then call allocate().
class ParameterGroup {
 public:
  // The tensor is empty until allocate().
  Tensor declare(std::string name, std::vector<int64_t> shape, Init init, int64_t matrices = 0);
  // Takes over an existing leaf, such as a torch::nn::Module's parameter, keeping its values.
  void adopt(std::string name, const Tensor& tensor);
  void allocate(Random random);
  // Allocates without random initialisation, for weights that are about to be loaded.
  void allocate_zeros();

  // A frozen group gets no gradients or moments.
  void freeze() { frozen_ = true; }
  bool frozen() const { return frozen_; }
  // Halves a frozen group's memory. Call it before declaring.
  void keep_in_bfloat16() { type_ = at::kBFloat16; }
  bool is_in_bfloat16() const { return type_ == at::kBFloat16; }
  // Multiplies the group's learning rate: the component's own factor times that from
  // `rate_factors`.
  double rate_factor() const { return owners_factor_ * trainers_factor_; }
  void set_owners_factor(double factor) { owners_factor_ = factor; }
  void set_trainers_factor(double factor) { trainers_factor_ = factor; }
  // An addition, such as adapters, starts afresh in a loaded model that was saved without it.
  void mark_as_addition() { is_addition_ = true; }
  bool is_addition() const { return is_addition_; }
  // Whether stored weights may have more layers than the group, whose highest are then left behind.
  void let_drop_layers(bool allowed) { drops_layers_ = allowed; }
  bool drops_layers() const { return drops_layers_; }
  // Freezes a group that only helps to train another model, and is not saved with it.
  void borrow() { frozen_ = is_borrowed_ = true; }
  bool is_borrowed() const { return is_borrowed_; }
  // What the estimate of a run's memory cannot see in the parameters.
  struct MemoryNotes {
    int64_t output_weights = 0;  // Those of an output layer, which evaluation packs too.
    std::string advice{};        // How the owner could do with less.
  };
  MemoryNotes& memory_notes() { return memory_notes_; }
  // Allocates the gradients, which prediction has no use for.
  void start_training();

  const std::vector<Parameter>& parameters() const { return parameters_; }
  const Tensor& weights() const { return weights_; }
  const Tensor& gradients() const { return gradients_; }
  // The number of weights, without the alignment gaps.
  int64_t count_weights() const;
  // What the weights take, or will once they are allocated.
  double weight_bytes() const;

 private:
  void place(const Tensor& initial);

  std::vector<Parameter> parameters_;
  int64_t size_ = 0;
  size_t available_bytes_ = available_memory();
  Tensor weights_;
  Tensor gradients_;
  at::ScalarType type_ = at::kFloat;
  MemoryNotes memory_notes_;
  bool frozen_ = false;
  bool is_addition_ = false;
  bool drops_layers_ = false;
  bool is_borrowed_ = false;
  double owners_factor_ = 1;
  double trainers_factor_ = 1;
};

class Growth;

// The base of every component that owns weights. The component declares its parameters in one or
// more ParameterGroups, usually through a Scope. Training finds all built Weighted components in
// the Context, and updates and saves their groups under their config paths.
class Weighted {
 public:
  virtual ~Weighted() = default;

  // The group named `part`. Weights that are frozen or have their own rate need a group of their
  // own.
  ParameterGroup& parameters(const std::string& part = "") { return groups_[part]; }
  std::map<std::string, ParameterGroup>& groups() { return groups_; }

  // Loads stored rows into a table that fine-tuning has lengthened. Returns false if no
  // vocabulary's growth explains its size. By default, new rows come last, one for each new entry.
  virtual bool grow(const Growth& growth) const;

 private:
  std::map<std::string, ParameterGroup> groups_;
};

using ParameterGroups = std::vector<Named<ParameterGroup>>;

ParameterGroups parameter_groups(const Named<Weighted>& owner);
// The parameter groups of every component built so far.
ParameterGroups parameter_groups(const Context& context);

// A group and a prefix for the names declared in it: `scope / "encoder"`.
class Scope {
 public:
  explicit Scope(ParameterGroup& group, std::string prefix = "")
      : group_(&group), prefix_(std::move(prefix)) {}

  Scope operator/(std::string_view name) const { return Scope(*group_, join_path(prefix_, name)); }

  Tensor declare(std::string_view name, std::vector<int64_t> shape, Init init,
                 int64_t matrices = 0) const {
    return group_->declare(join_path(prefix_, name), std::move(shape), init, matrices);
  }

 private:
  ParameterGroup* group_;
  std::string prefix_;
};

// The elements of a contiguous float32 tensor on the CPU.
std::span<float> span_of(const Tensor& x);

}  // namespace xtrain
