#include "xtrain/search/greedy_search.h"

#include <cmath>
#include <numeric>

#include "xtrain/nn/ops.h"

namespace xtrain {

std::vector<std::vector<Hypothesis>> GreedySearch::search(const SearchInput& input) const {
  std::vector<std::vector<Hypothesis>> outputs(input.sources.size(), std::vector<Hypothesis>(1));
  const auto cap_of = [&](size_t sentence) {
    return cap_.for_source(input.sources[sentence].size());
  };
  const std::unique_ptr<Decoding> decoding = input.model.start(input.sources);
  std::vector<size_t> live(outputs.size());  // The sentence in each row.
  std::iota(live.begin(), live.end(), 0);
  Tokens last(live.size(), kStartToken);

  while (!live.empty()) {
    const Tensor log_probs = decoding->step(last).cpu();
    for (int64_t row = 0; row < std::ssize(live); ++row) {
      forbid_empty_output(log_probs, row, outputs[live[row]][0].tokens, cap_of(live[row]),
                          input.blank_tokens);
    }
    const ops::TopK best = ops::top_k(log_probs, 1);
    std::vector<int32_t> kept_rows;
    last.clear();
    for (int32_t row = 0; row < std::ssize(live); ++row) {
      Hypothesis& output = outputs[live[row]][0];
      const auto token = static_cast<Token>(best.columns.const_data_ptr<int64_t>()[row]);
      output.score = output.log_probability += best.values.const_data_ptr<float>()[row];
      if (!std::isfinite(output.score)) fail_on_dead_end();
      output.finished = token == kEndToken;
      if (!output.finished) output.tokens.push_back(token);
      if (output.finished || output.tokens.size() >= cap_of(live[row])) continue;
      live[kept_rows.size()] = live[row];
      kept_rows.push_back(row);
      last.push_back(token);
    }
    if (kept_rows.size() < live.size()) decoding->reorder(kept_rows);
    live.resize(kept_rows.size());
  }
  return outputs;
}

}  // namespace xtrain
