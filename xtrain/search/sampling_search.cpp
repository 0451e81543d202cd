#include "xtrain/search/sampling_search.h"

#include <ATen/core/Tensor.h>

#include <algorithm>
#include <numeric>

#include "xtrain/nn/parameters.h"

namespace xtrain {

std::vector<std::vector<Hypothesis>> SamplingSearch::search(const SearchInput& input) const {
  auto outputs = follow_paths(
      input, args_.cap, args_.sample_size,
      [&](const Tensor& log_probs, std::span<const Walker> walkers) {
        const Tensor probabilities = log_probs.softmax(1);
        Tokens tokens;
        for (const auto& [sentence, sample, length] : walkers) {
          const std::span<const float> row = span_of(probabilities[std::ssize(tokens)]);
          const uint64_t id = input.sentence_ids.empty() ? sentence : input.sentence_ids[sentence];
          double left = input.random.fork(id).fork(sample).fork(length).uniform() *
                        std::accumulate(row.begin(), row.end(), 0.0);
          Token token = 0;
          while (token + 1 < std::ssize(row) && (left -= row[token]) >= 0) ++token;
          tokens.push_back(token);
        }
        return tokens;
      });
  for (auto& samples : outputs) {
    std::ranges::stable_sort(samples, std::greater(), &Hypothesis::score);
  }
  return outputs;
}

}  // namespace xtrain
