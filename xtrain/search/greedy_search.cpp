#include "xtrain/search/greedy_search.h"

#include <ATen/core/Tensor.h>

#include "xtrain/nn/ops.h"

namespace xtrain {

std::vector<std::vector<Hypothesis>> GreedySearch::search(const SearchInput& input) const {
  const auto choose = [](const Tensor& log_probs, std::span<const Walker> walkers) {
    const Tensor best = ops::top_k(log_probs, 1).columns;
    return Tokens(best.const_data_ptr<int64_t>(), best.const_data_ptr<int64_t>() + walkers.size());
  };
  return follow_paths(input, args_.cap, 1, choose, args_.rules);
}

}  // namespace xtrain
