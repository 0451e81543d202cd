#include "xtrain/base/tallies.h"

#include <cmath>

namespace xtrain {

std::map<std::string, double> Tallies::values() const {
  std::map<std::string, double> found;
  for (const auto& [name, ratio] : ratios) {
    found[name] = ratio.count > 0 ? ratio.sum / ratio.count : NAN;
  }
  return found;
}

void Tallies::exchange(const State& state) {
  if (state.restoring()) ratios.clear();
  auto entry = ratios.begin();
  for (size_t i = 0;; ++i) {
    std::optional<std::string> name;
    if (!state.restoring() && entry != ratios.end()) name = entry++->first;
    const State own = state.within(std::to_string(i));
    own.field("name", name);
    if (!name) return;
    own.field("sum", ratios[*name].sum);
    own.field("count", ratios[*name].count);
  }
}

}  // namespace xtrain
