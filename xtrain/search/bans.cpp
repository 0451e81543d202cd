#include "xtrain/search/bans.h"

#include <ATen/core/List.h>
#include <ATen/core/Tensor.h>

#include <algorithm>
#include <limits>

#include "xtrain/nn/op_support.h"

namespace xtrain {

namespace {

constexpr size_t kLongestLoop = 64;

// Calls `found` with each token that would end a loop: three turns or more, and so many tokens.
template <class Found>
void find_loop_ends(TokenSpan so_far, size_t least_tokens, const Found& found) {
  for (size_t period = 1; period <= kLongestLoop; ++period) {
    const size_t before = std::max(3 * period, least_tokens) - 1;
    if (before > so_far.size()) return;
    const TokenSpan turns = so_far.last(before);
    if (std::ranges::equal(turns.subspan(period), turns.first(before - period)))
      found(turns[before - period]);
  }
}

// A translation of a short repeat may be a long one, so a source needs fewer tokens to count.
bool repeats_itself(TokenSpan source) {
  bool repeats = false;
  for (size_t end = 0; end < source.size(); ++end)
    find_loop_ends(source.first(end), 3, [&](Token token) { repeats |= token == source[end]; });
  return repeats;
}

}  // namespace

Bans::Bans(const SearchInput& input, const OutputRules& rules)
    : blank_tokens_(input.blank_tokens), input_(&input) {
  const SearchSettings settings = input.model.search_settings();
  const OutputRules& own = settings.rules;
  min_len_ = rules.min_len.value_or(own.min_len.value_or(1));
  const int ngram_size = rules.no_repeat_ngram_size.value_or(own.no_repeat_ngram_size.value_or(0));
  ngram_size_ = input.control != nullptr ? input.control->no_repeat_ngram_size.value_or(ngram_size)
                                         : ngram_size;
  if (ngram_size_ > 0) forced_first_ = settings.forced_first;
  if (!rules.no_loops.value_or(own.no_loops.value_or(false))) return;
  for (size_t i = 0; i < input.sources.size(); ++i)
    bans_loops_.push_back(!repeats_itself(input.sources[i]));
}

void Bans::ban_repeats(size_t source, TokenSpan so_far) {
  Tokens all;
  if (forced_first_) {
    all.push_back(*forced_first_);
    all.insert(all.end(), so_far.begin(), so_far.end());
    so_far = all;
  }
  for (size_t first = 0; ngram_size_ > 0 && first + ngram_size_ <= so_far.size(); ++first) {
    if (std::ranges::equal(so_far.subspan(first, ngram_size_ - 1), so_far.last(ngram_size_ - 1)))
      tokens_.push_back(so_far[first + ngram_size_ - 1]);
  }
  constexpr size_t kShortestLoop = 8;
  if (!bans_loops_.empty() && bans_loops_[source])
    find_loop_ends(so_far, kShortestLoop, [&](Token token) { tokens_.push_back(token); });
}

// Two different blanks may come before any text: a sentinel such as T5's, and a space that opens a
// word. BART may first repeat its <s>, until the ban on repeats stops it.
void Bans::ban_blanks(TokenSpan so_far, size_t cap) {
  const size_t before = tokens_.size();
  std::ranges::copy_if(so_far, std::back_inserter(tokens_),
                       [&](Token id) { return id != forced_first_; });
  if (tokens_.size() - before >= 2 || so_far.size() + 1 >= cap)
    tokens_.insert(tokens_.end(), blank_tokens_.begin(), blank_tokens_.end());
}

void Bans::add(int32_t row, size_t source, TokenSpan so_far, size_t cap) {
  const Requirements::Progress progress =
      input_ != nullptr
          ? input_->requirements_of(source).progress_of(so_far, input_->word_continuations)
          : Requirements::Progress();
  const bool must_pay = progress.tokens_owed > 0 && so_far.size() + progress.tokens_owed + 1 >= cap;
  if (progress.is_in_prefix || must_pay) {
    forced_.emplace_back(row, progress.next[0]);
    return;
  }

  const auto first_own = std::ssize(tokens_);
  ban_repeats(source, so_far);
  if (progress.word_has_ended) {
    tokens_.insert(tokens_.end(), input_->word_continuations.begin(),
                   input_->word_continuations.end());
  }
  const bool is_empty = std::ranges::all_of(so_far, [&](Token id) {
    return std::ranges::find(blank_tokens_, id) != blank_tokens_.end();
  });
  tokens_.push_back(kStartToken);
  if (is_empty || so_far.size() + 1 < std::min(min_len_, cap) || progress.tokens_owed > 0)
    tokens_.push_back(kEndToken);
  if (is_empty) ban_blanks(so_far, cap);
  // No rule stands in the way of a term.
  for (const Token owed : progress.next)
    tokens_.erase(std::remove(tokens_.begin() + first_own, tokens_.end(), owed), tokens_.end());
  rows_.resize(tokens_.size(), row);
}

void Bans::apply(const Tensor& log_probs) {
  constexpr float kNever = -std::numeric_limits<float>::infinity();
  for (const auto& [row, token] : std::exchange(forced_, {})) {
    const Tensor own = log_probs[row];
    constexpr double kLeastScore = -1e4;
    const Tensor score = own[token].clamp_min(kLeastScore);
    own.fill_(kNever)[token].copy_(score);
  }
  if (rows_.empty()) return;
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
