#include "xtrain/search/bans.h"

#include <ATen/core/List.h>
#include <ATen/core/Tensor.h>

#include <algorithm>
#include <limits>

#include "xtrain/nn/op_support.h"

namespace xtrain {

Bans::Bans(TokenSpan blank_tokens, const OutputRules& asked, const OutputRules& fallback)
    : blank_tokens_(blank_tokens),
      min_len_(asked.min_len.value_or(fallback.min_len.value_or(1))),
      ngram_size_(asked.no_repeat_ngram_size.value_or(fallback.no_repeat_ngram_size.value_or(0))) {}

void Bans::add(int32_t row, TokenSpan so_far, size_t cap) {
  const bool is_empty = std::ranges::all_of(so_far, [&](Token id) {
    return std::ranges::find(blank_tokens_, id) != blank_tokens_.end();
  });
  tokens_.push_back(kStartToken);
  if (is_empty || so_far.size() + 1 < std::min(min_len_, cap)) tokens_.push_back(kEndToken);
  // One blank may open a word, as before a quotation mark.
  if (is_empty && (!so_far.empty() || cap == 1))
    tokens_.insert(tokens_.end(), blank_tokens_.begin(), blank_tokens_.end());
  for (size_t first = 0; ngram_size_ > 0 && first + ngram_size_ <= so_far.size(); ++first) {
    if (std::ranges::equal(so_far.subspan(first, ngram_size_ - 1), so_far.last(ngram_size_ - 1)))
      tokens_.push_back(so_far[first + ngram_size_ - 1]);
  }
  rows_.resize(tokens_.size(), row);
}

void Bans::apply(const Tensor& log_probs) {
  constexpr float kNever = -std::numeric_limits<float>::infinity();
  if (log_probs.is_cpu()) {
    auto scores = log_probs.accessor<float, 2>();
    for (size_t i = 0; i < rows_.size(); ++i) scores[rows_[i]][tokens_[i]] = kNever;
  } else {
    const c10::List<std::optional<Tensor>> places{ops::index_tensor(rows_, log_probs),
                                                  ops::index_tensor(tokens_, log_probs)};
    log_probs.index_put_(places, log_probs.new_full({std::ssize(rows_)}, kNever));
  }
  rows_.clear();
  tokens_.clear();
}

}  // namespace xtrain
