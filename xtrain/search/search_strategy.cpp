#include "xtrain/search/search_strategy.h"

#include <ATen/core/Tensor.h>

#include <algorithm>
#include <limits>

#include "xtrain/search/auto_regressive_inference.h"
#include "xtrain/search/beam_search.h"
#include "xtrain/search/greedy_search.h"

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

void fail_on_dead_end() {
  throw Error("the model gives no token a finite score; its weights may have diverged");
}

void register_search(Registry& registry) {
  registry.add<AutoRegressiveInference>();
  registry.add<BeamSearch>();
  registry.add<GreedySearch>();
  registry.add<NoNormalization>();
  registry.add<PolynomialNormalization>();
  registry.add<AdditiveNormalization>();
}

}  // namespace xtrain
