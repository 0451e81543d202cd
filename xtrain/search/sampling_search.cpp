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

// The weights to draw by, which are zero for the tokens that may not be drawn.
Tensor chances_under(const Sampling& sampling, const Tensor& log_probs) {
  Tensor chances =
      (sampling.temperature == 1
           ? log_probs
           : log_probs.sub(log_probs.amax(1, true)).div_(std::max(sampling.temperature, 1e-30)))
          .softmax(1);
  if (!sampling.top_k && !sampling.top_p) return chances;
  const Tensor kept = to_host(chances);
  for (int64_t i = 0; i < kept.size(0); ++i) {
    const std::span<float> row = span_of(kept[i]);
    Tokens ranked(row.size());
    std::iota(ranked.begin(), ranked.end(), 0);
    const auto is_less_likely = [&](Token a, Token b) {
      return std::pair(row[a], b) < std::pair(row[b], a);
    };
    // The tokens are taken from a heap, since few of them are needed in order.
    std::ranges::make_heap(ranked, is_less_likely);
    auto rest = ranked.end();
    const auto take = [&] {
      std::pop_heap(ranked.begin(), rest--, is_less_likely);
      return row[*rest];
    };
    if (sampling.top_k) {
      double mass = 0;
      while (rest != ranked.begin() && ranked.end() - rest < *sampling.top_k) mass += take();
      for (double left = mass; left - row[*rest] >= mass * sampling.top_p.value_or(2);)
        left -= row[*rest++];
    } else {
      for (double mass = 0; rest != ranked.begin() && mass < *sampling.top_p;) mass += take();
    }
    for (const Token token : std::span(ranked.begin(), rest)) row[token] = 0;
  }
  return kept;
}

}  // namespace

std::vector<std::vector<Hypothesis>> SamplingSearch::search(const SearchInput& input) const {
  const Sampling sampling =
      input.control != nullptr ? input.control->sampling.value_or(args_.sampling) : args_.sampling;
  SearchResults outputs = search_in_parts(input, args_.sample_size, [&](const SearchInput& part) {
    const auto choose = [&](const Tensor& log_probs, std::span<const Walker> walkers) {
      std::vector<double> shares;
      for (const auto& [sentence, sample, length] : walkers) {
        const uint64_t id = part.sentence_ids.empty() ? sentence : part.sentence_ids[sentence];
        shares.push_back(part.random.fork(id).fork(sample).fork(length).uniform());
      }
      return tokens_at_shares(chances_under(sampling, log_probs), shares);
    };
    return follow_paths(part, args_.cap, args_.sample_size, choose, args_.rules);
  });
  for (auto& samples : outputs) {
    std::ranges::stable_sort(samples, std::greater(), &Hypothesis::score);
  }
  return outputs;
}

}  // namespace xtrain
