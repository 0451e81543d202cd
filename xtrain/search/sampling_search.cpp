#include "xtrain/search/sampling_search.h"

#include <ATen/core/Tensor.h>
#include <ATen/ops/tensor.h>

#include <algorithm>
#include <numeric>

#include "xtrain/nn/device.h"
#include "xtrain/nn/parameters.h"

namespace xtrain {
namespace {

// For each row, the token at which the running sum passes that row's share of the whole.
Tokens tokens_at_shares(const Tensor& probabilities, const std::vector<double>& shares) {
  if (!probabilities.is_cpu()) {
    const Tensor sums = probabilities.cumsum(1, at::kDouble);
    const std::vector<Tensor> parts = sums.split_with_sizes({sums.size(1) - 1, 1}, 1);
    const Tensor bounds = to_device(at::tensor(shares, at::kDouble)).unsqueeze(1).mul(parts[1]);
    const Tensor ids = parts[0].le(bounds).sum(1).cpu();
    return {ids.const_data_ptr<int64_t>(), ids.const_data_ptr<int64_t>() + shares.size()};
  }
  Tokens tokens;
  for (const double share : shares) {
    const std::span<const float> row = span_of(probabilities[std::ssize(tokens)]);
    double left = share * std::accumulate(row.begin(), row.end(), 0.0);
    Token token = 0;
    while (token + 1 < std::ssize(row) && (left -= row[token]) >= 0) ++token;
    tokens.push_back(token);
  }
  return tokens;
}

}  // namespace

std::vector<std::vector<Hypothesis>> SamplingSearch::search(const SearchInput& input) const {
  SearchResults outputs = search_in_parts(input, args_.sample_size, [&](const SearchInput& part) {
    const auto choose = [&](const Tensor& log_probs, std::span<const Walker> walkers) {
      std::vector<double> shares;
      for (const auto& [sentence, sample, length] : walkers) {
        const uint64_t id = part.sentence_ids.empty() ? sentence : part.sentence_ids[sentence];
        shares.push_back(part.random.fork(id).fork(sample).fork(length).uniform());
      }
      return tokens_at_shares(log_probs.softmax(1), shares);
    };
    return follow_paths(part, args_.cap, args_.sample_size, choose, args_.rules);
  });
  for (auto& samples : outputs) {
    std::ranges::stable_sort(samples, std::greater(), &Hypothesis::score);
  }
  return outputs;
}

}  // namespace xtrain
