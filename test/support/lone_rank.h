#pragma once

#include <algorithm>
#include <vector>

#include "xtrain/ranks/ranks.h"

namespace xtrain::test {

// Rank 0 of one, which remembers what it was asked to sum.
class LoneRank final : public Ranks {
 public:
  int rank() const override { return 0; }
  int count() const override { return 1; }
  int local_rank() const override { return 0; }
  int cpu_sharers() const override { return 1; }
  void send(int /*to*/, std::string_view /*message*/) override {}
  std::string receive(int /*from*/) override { return ""; }
  void start_broadcast(std::span<float> /*values*/) override {}
  void start_sum(std::span<float> values) override {
    sums_.emplace_back(values, std::vector(values.begin(), values.end()));
  }
  void finish() override {}

  size_t sums_started() const { return sums_.size(); }
  bool has_changed_since() const {
    return !std::ranges::all_of(
        sums_, [](const auto& sum) { return std::ranges::equal(sum.first, sum.second); });
  }

 private:
  std::vector<std::pair<std::span<float>, std::vector<float>>> sums_;
};

}  // namespace xtrain::test
