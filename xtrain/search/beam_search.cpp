#include "xtrain/search/beam_search.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <tuple>

#include <map>
#include <ranges>
#include "xtrain/nn/device.h"
#include "xtrain/nn/op_support.h"
#include "xtrain/nn/ops.h"
#include "xtrain/search/bans.h"

namespace xtrain {
namespace {

// The next tokens that are worth a look, on the host, with a row for each hypothesis.
struct Candidates {
  Tensor log_probs;
  Tensor tokens{};  // Undefined if all tokens are there, in their order.
};

Candidates candidates_among(const Tensor& log_probs, int64_t width) {
  // A wide beam takes few tokens from each row, so ranking so many in every row would be wasted.
  // On a device it still pays as long as it makes the copy smaller.
  const int64_t widest = log_probs.is_cpu() ? 32 : log_probs.size(1) / 3;
  if (width > widest) return {to_host(log_probs)};
  const ops::TopK best = ops::top_k(log_probs, std::min(width, log_probs.size(1)));
  return {best.values, best.columns};
}

// The search for one sentence, which no other sentence of the batch can influence.
class Beam {
 public:
  Beam(size_t width, size_t cap, const LengthNormalization& normalization,
       const Requirements& requirements, TokenSpan word_continuations,
       std::optional<PublishedBeam> published)
      : width_(width),
        cap_(cap),
        normalization_(&normalization),
        requirements_(&requirements),
        word_continuations_(word_continuations),
        published_(published) {}

  const std::vector<Hypothesis>& live() const { return live_; }
  size_t cap() const { return cap_; }

  // The live hypotheses stand in `best` from `first_row` on. Appends the parent row of each new
  // one.
  void advance(const Candidates& best, int32_t first_row, std::vector<int32_t>& parents) {
    std::vector<Hypothesis> grown;
    std::vector<int32_t> rows;
    std::vector<Extension> extensions =
        best_extensions(best, first_row, published_ ? 2 * width_ : width_);
    if (published_) keep_a_full_beam(extensions);
    if (requirements_->has_terms()) share_among_banks(extensions, best, first_row);
    for (const Extension& extension : extensions) {
      Hypothesis next = live_[extension.row - first_row];
      next.log_probability = extension.log_probability;
      next.finished = extension.token == kEndToken;
      if (!next.finished) next.tokens.push_back(extension.token);
      next.score =
          normalization_->applies_during_search() ? final_score(next) : next.log_probability;
      if (!next.finished) rows.push_back(extension.row);
      if (next.finished) {
        finish(std::move(next));
      } else {
        grown.push_back(std::move(next));
      }
    }
    drop_the_hopeless(grown);
    if (published_ && published_->forces_end && !grown.empty() &&
        grown[0].tokens.size() + 1 >= cap_) {
      for (Hypothesis& cut : std::exchange(grown, {})) {
        cut.score = normalization_->normalize(cut.log_probability, cut.tokens.size() + 1);
        finish(std::move(cut));
      }
    }
    if (!grown.empty() && grown[0].tokens.size() >= cap_) cut_off_ = std::exchange(grown, {});
    live_ = std::move(grown);
    parents.insert(parents.end(), rows.begin(), rows.begin() + std::ssize(live_));
  }

  std::vector<Hypothesis> take_best(size_t count) {
    std::vector<Hypothesis> ranked = std::move(finished_.empty() ? cut_off_ : finished_);
    if (ranked.empty()) fail_on_dead_end();
    for (Hypothesis& hypothesis : ranked) {
      if (!normalization_->applies_during_search()) hypothesis.score = final_score(hypothesis);
    }
    std::ranges::stable_sort(ranked, std::greater(), &Hypothesis::score);
    ranked.resize(std::min(count, ranked.size()));
    return ranked;
  }

 private:
  struct Extension {
    double log_probability;
    int32_t row;
    Token token;
    float own_log_probability;

    // Of equals, the one that comes first.
    bool beats(const Extension& other) const {
      return std::tie(other.log_probability, row, other.own_log_probability, token) <
             std::tie(log_probability, other.row, own_log_probability, other.token);
    }
  };

  void finish(Hypothesis hypothesis) {
    const auto place =
        std::ranges::upper_bound(finished_, hypothesis.score, std::greater(), &Hypothesis::score);
    finished_.insert(place, std::move(hypothesis));
  }

  // `grown` is in falling order, so the hopeless are at its end.
  void drop_the_hopeless(std::vector<Hypothesis>& grown) const {
    if (finished_.size() < width_ || grown.empty()) return;
    const double least = finished_[width_ - 1].score;
    if (!published_) {
      while (!grown.empty() && grown.back().score < least) grown.pop_back();
    } else if (published_->stops_early || grown[0].score <= least) {
      grown.clear();
    }
  }

  // Keeps the ends among the best `width_`, and `width_` extensions that go on.
  void keep_a_full_beam(std::vector<Extension>& extensions) const {
    std::vector<Extension> kept;
    for (size_t rank = 0, open = 0; rank < extensions.size() && open < width_; ++rank) {
      const bool ends = extensions[rank].token == kEndToken;
      if (!ends) ++open;
      if (!ends || rank < width_) kept.push_back(extensions[rank]);
    }
    extensions = std::move(kept);
  }

  // All have one length, so normalising would not change their order.
  std::vector<Extension> best_extensions(const Candidates& best, int32_t first_row,
                                         size_t wanted) const {
    const kernels::ConstRows values = ops::read_rows(best.log_probs);
    const int64_t count = best.log_probs.size(1);
    const int64_t* tokens = best.tokens.defined() ? best.tokens.const_data_ptr<int64_t>() : nullptr;
    std::vector<Extension> extensions;
    double least = std::numeric_limits<double>::lowest();  // That can still be among the best.
    const auto keep_best = [&] {
      const auto last = extensions.begin() + static_cast<int64_t>(wanted) - 1;
      std::ranges::nth_element(extensions, last, &Extension::beats);
      least = last->log_probability;
      extensions.resize(wanted);
    };
    for (int32_t row = first_row; row < first_row + std::ssize(live_); ++row) {
      const double so_far = live_[row - first_row].log_probability;
      const float* own = values[row];
      for (int64_t k = 0; k < count; ++k) {
        if (so_far + own[k] < least || !std::isfinite(own[k])) continue;
        const auto token = static_cast<Token>(tokens != nullptr ? tokens[(row * count) + k] : k);
        extensions.push_back({so_far + own[k], row, token, own[k]});
        if (extensions.size() == 2 * wanted) keep_best();
      }
    }
    std::ranges::sort(extensions, &Extension::beats);
    extensions.resize(std::min(wanted, extensions.size()));
    return extensions;
  }

  // Dynamic beam allocation (Post and Vilar, 2018). A hypothesis that has paid for a term is less
  // likely than one that puts it off, so it competes only in the bank of those that have met as
  // many tokens. `all` has a score for every token.
  void share_among_banks(std::vector<Extension>& extensions, const Candidates& all,
                         int32_t first_row) const {
    for (int32_t row = first_row; const Hypothesis& hypothesis : live_) {
      const std::span own(ops::read_rows(all.log_probs)[row], all.log_probs.size(1));
      Tokens tokens = requirements_->progress_of(hypothesis.tokens, word_continuations_).next;
      tokens.push_back(static_cast<Token>(std::ranges::max_element(own) - own.begin()));
      for (const Token token : tokens) {
        const auto is_same = [&](const Extension& one) {
          return one.row == row && one.token == token;
        };
        if (std::isfinite(own[token]) && std::ranges::none_of(extensions, is_same))
          extensions.push_back({hypothesis.log_probability + own[token], row, token, own[token]});
      }
      ++row;
    }
    std::ranges::sort(extensions, &Extension::beats);
    // The best of each bank come first, the most advanced before the others; then the second best.
    std::map<int64_t, int> bank_sizes;
    std::map<std::pair<int, int64_t>, Extension> by_turn;
    for (const Extension& extension : extensions) {
      Tokens tokens = live_[extension.row - first_row].tokens;
      tokens.push_back(extension.token);
      const auto bank =
          static_cast<int64_t>(requirements_->progress_of(tokens, word_continuations_).tokens_met);
      by_turn.emplace(std::pair(bank_sizes[bank]++, -bank), extension);
    }
    extensions.clear();
    for (const auto& [turn, extension] : by_turn | std::views::take(width_))
      extensions.push_back(extension);
    std::ranges::sort(extensions, &Extension::beats);
  }

  double final_score(const Hypothesis& hypothesis) const {
    return normalization_->normalize(hypothesis.log_probability,
                                     hypothesis.tokens.size() + (hypothesis.finished ? 1 : 0));
  }

  size_t width_;
  size_t cap_;
  const LengthNormalization* normalization_;
  const Requirements* requirements_;
  TokenSpan word_continuations_;
  std::optional<PublishedBeam> published_;
  std::vector<Hypothesis> live_{Hypothesis{}};
  std::vector<Hypothesis> finished_;
  std::vector<Hypothesis> cut_off_;  // Still live at the length cap.
};

}  // namespace

std::vector<std::vector<Hypothesis>> BeamSearch::search(const SearchInput& input) const {
  const int width =
      args_.beam_size.value_or(input.model.search_settings().beam_size.value_or(kUsualBeamSize));
  return search_in_parts(input, width,
                         [&](const SearchInput& part) { return search_together(part, width); });
}

SearchResults BeamSearch::search_together(const SearchInput& input, int width) const {
  const SearchSettings own = input.model.search_settings();
  const bool leaves_it_open = args_.len_norm.args_if<PublishedNormalization>() != nullptr;
  const LengthNormalization& normalization =
      leaves_it_open && own.normalization ? *own.normalization : *normalization_;
  const std::optional<PublishedBeam> published = leaves_it_open ? own.beam : std::nullopt;
  // The banks need room.
  constexpr int kLeastWidthForTerms = 10;
  const bool has_terms = std::ranges::any_of(input.requirements, &Requirements::has_terms);
  Bans bans(input, args_.rules);
  std::vector<Beam> beams;
  beams.reserve(input.sources.size());
  for (size_t i = 0; i < input.sources.size(); ++i) {
    const Requirements& required = input.requirements_of(i);
    const size_t cap = args_.cap.for_source(input, i, args_.rules);
    std::optional<PublishedBeam> rules = required.has_terms() ? std::nullopt : published;
    if (rules && std::cmp_not_equal(cap, own.max_len.value_or(0))) rules->forces_end = false;
    beams.emplace_back(required.has_terms() ? std::max(width, kLeastWidthForTerms) : width, cap,
                       normalization, required, input.word_continuations, rules);
  }
  const std::unique_ptr<Decoding> decoding = input.start();
  for (Tokens last(beams.size(), kStartToken); !last.empty();) {
    const Tensor log_probs = decoding->step(last);
    int32_t row = 0;
    for (size_t i = 0; i < beams.size(); ++i) {
      for (const Hypothesis& hypothesis : beams[i].live())
        bans.add(row++, i, hypothesis.tokens, beams[i].cap());
    }
    bans.apply(log_probs);
    const Candidates best = has_terms ? Candidates{to_host(log_probs)}
                                      : candidates_among(log_probs, published ? 2 * width : width);

    std::vector<int32_t> parents;
    last.clear();
    row = 0;
    for (Beam& beam : beams) {
      const auto rows = static_cast<int32_t>(beam.live().size());
      if (rows > 0) beam.advance(best, row, parents);
      row += rows;
      for (const Hypothesis& hypothesis : beam.live()) last.push_back(hypothesis.tokens.back());
    }
    decoding->reorder(parents);
  }
  std::vector<std::vector<Hypothesis>> outputs;
  outputs.reserve(beams.size());
  for (Beam& beam : beams) outputs.push_back(beam.take_best(args_.one_best ? 1 : width));
  return outputs;
}

}  // namespace xtrain
