#pragma once

#include <map>
#include <string>
#include "xtrain/base/state.h"

namespace xtrain {

// Named ratios that add up over batches, such as right answers over all answers.
struct Tallies {
  struct Ratio {
    double sum = 0;
    double count = 0;
  };

  void add(const std::string& name, double sum, double count) {
    ratios[name].sum += sum;
    ratios[name].count += count;
  }
  Tallies& operator+=(const Tallies& other) {
    for (const auto& [name, ratio] : other.ratios) add(name, ratio.sum, ratio.count);
    return *this;
  }
  // Each ratio's value; NaN where nothing was counted.
  std::map<std::string, double> values() const;
  void exchange(const State& state);

  std::map<std::string, Ratio> ratios;
};

}  // namespace xtrain
