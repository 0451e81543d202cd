#pragma once

#include <vector>

#include "xtrain/base/state.h"
#include "xtrain/nn/parameters.h"

namespace xtrain {

// Another set of values for all parameter groups: the best so far, or an average.
class WeightCopy final : public Stateful {
 public:
  // Starts as the current weights.
  explicit WeightCopy(ParameterGroups groups);
  // A WeightCopy that refers to the live weights, without copying them.
  static WeightCopy alias(ParameterGroups groups);

  void capture() const;
  void restore() const;
  void swap() const;
  // copy += share * (weights - copy)
  void move_towards_weights(double share) const;
  bool is_finite() const;

  const ParameterGroups& groups() const { return groups_; }
  const Tensor& flat(size_t group) const { return flats_[group]; }

  // Leaves out the frozen groups.
  void exchange(const State& state) override;

 private:
  WeightCopy(ParameterGroups groups, bool copying);

  ParameterGroups groups_;
  std::vector<Tensor> flats_;
  // The groups that are copied. Frozen ones never differ, and are not.
  std::vector<size_t> copied_;
};

}  // namespace xtrain
