#include "xtrain/search/search_strategy.h"

#include <ATen/core/Tensor.h>

#include <algorithm>
#include <limits>

#include <cmath>
#include "xtrain/search/amr_constraint.h"
#include "xtrain/search/auto_regressive_inference.h"
#include "xtrain/search/beam_search.h"
#include "xtrain/search/greedy_search.h"
#include "xtrain/search/independent_output_inference.h"
#include "xtrain/search/sampling_search.h"

namespace xtrain {

size_t LengthCap::for_source(size_t src_len) const {
  const double by_ratio =
      max_len_ratio ? (*max_len_ratio * static_cast<double>(src_len)) + 10 : max_len;
  return static_cast<size_t>(std::min<double>(max_len, by_ratio));
}

void forbid_empty_output(const Tensor& log_probs, int64_t row, TokenSpan so_far, size_t cap,
                         TokenSpan blank_tokens) {
  auto scores = log_probs.accessor<float, 2>()[row];
  const auto forbid = [&](Token id) { scores[id] = -std::numeric_limits<float>::infinity(); };
  const auto is_blank = [&](Token id) {
    return std::ranges::find(blank_tokens, id) != blank_tokens.end();
  };
  forbid(kStartToken);
  if (!std::ranges::all_of(so_far, is_blank)) return;
  forbid(kEndToken);
  // One blank may open a word, as before a quotation mark.
  if (!so_far.empty() || cap == 1) std::ranges::for_each(blank_tokens, forbid);
}

std::vector<std::vector<Hypothesis>> follow_paths(const SearchInput& input, const LengthCap& cap,
                                                  size_t count, const ChooseTokens& choose) {
  std::vector outputs(input.sources.size(), std::vector<Hypothesis>(count));
  const auto cap_of = [&](const Walker& walker) {
    return cap.for_source(input.sources[walker.sentence].size());
  };
  std::vector<Walker> walkers;
  std::vector<int32_t> parents;
  for (size_t i = 0; i < outputs.size() * count; ++i) {
    walkers.push_back({i / count, i % count, 0});
    parents.push_back(static_cast<int32_t>(i / count));
  }
  const std::unique_ptr<Decoding> decoding = input.model.start(input.sources);
  if (count > 1) decoding->reorder(parents);
  for (Tokens last(walkers.size(), kStartToken); !walkers.empty();) {
    const Tensor log_probs = decoding->step(last).cpu();
    for (int64_t row = 0; const Walker& walker : walkers) {
      forbid_empty_output(log_probs, row++, outputs[walker.sentence][walker.path].tokens,
                          cap_of(walker), input.blank_tokens);
    }
    const Tokens chosen = choose(log_probs, walkers);
    const auto scores = log_probs.accessor<float, 2>();
    parents.clear();
    last.clear();
    for (int32_t row = 0; row < std::ssize(walkers); ++row) {
      const Walker walker = walkers[row];
      Hypothesis& output = outputs[walker.sentence][walker.path];
      output.score = output.log_probability += scores[row][chosen[row]];
      if (!std::isfinite(output.score)) fail_on_dead_end();
      output.finished = chosen[row] == kEndToken;
      if (!output.finished) output.tokens.push_back(chosen[row]);
      if (output.finished || output.tokens.size() >= cap_of(walker)) continue;
      walkers[parents.size()] = {walker.sentence, walker.path, walker.length + 1};
      parents.push_back(row);
      last.push_back(chosen[row]);
    }
    if (parents.size() < walkers.size()) decoding->reorder(parents);
    walkers.resize(parents.size());
  }
  return outputs;
}

void fail_on_dead_end() {
  throw Error("the model gives no token a finite score; its weights may have diverged");
}

void register_search(Registry& registry) {
  registry.add<AutoRegressiveInference>();
  registry.add<BeamSearch>();
  registry.add<GreedySearch>();
  registry.add<SamplingSearch>();
  registry.add<AmrConstraint>();
  registry.add<IndependentOutputInference>();
  registry.add<NoNormalization>();
  registry.add<PolynomialNormalization>();
  registry.add<AdditiveNormalization>();
}

}  // namespace xtrain
