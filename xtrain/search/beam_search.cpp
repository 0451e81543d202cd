#include "xtrain/search/beam_search.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <tuple>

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
  Beam(size_t width, size_t cap, const LengthNormalization& normalization)
      : width_(width), cap_(cap), normalization_(&normalization) {}

  const std::vector<Hypothesis>& live() const { return live_; }
  size_t cap() const { return cap_; }

  // The live hypotheses stand in `best` from `first_row` on. Appends the parent row of each new
  // one.
  void advance(const Candidates& best, int32_t first_row, std::vector<int32_t>& parents) {
    std::vector<Hypothesis> grown;
    std::vector<int32_t> rows;
    const auto finished_before = std::ssize(finished_);
    for (const Extension& extension : best_extensions(best, first_row)) {
      Hypothesis next = live_[extension.row - first_row];
      next.log_probability = extension.log_probability;
      next.finished = extension.token == kEndToken;
      if (!next.finished) next.tokens.push_back(extension.token);
      next.score =
          normalization_->applies_during_search() ? final_score(next) : next.log_probability;
      if (!next.finished) rows.push_back(extension.row);
      (next.finished ? finished_ : grown).push_back(std::move(next));
    }
    const auto newly_finished = finished_.begin() + finished_before;
    std::ranges::stable_sort(newly_finished, finished_.end(), std::greater(), &Hypothesis::score);
    std::ranges::inplace_merge(finished_, newly_finished, std::greater(), &Hypothesis::score);

    // `grown` is in falling order, so the hopeless are at its end.
    while (!grown.empty() && finished_.size() >= width_ &&
           grown.back().score < finished_[width_ - 1].score) {
      grown.pop_back();
    }
    if (!grown.empty() && grown[0].tokens.size() >= cap_) cut_off_ = std::exchange(grown, {});
    live_ = std::move(grown);
    parents.insert(parents.end(), rows.begin(), rows.begin() + std::ssize(live_));
  }

  std::vector<Hypothesis> take_best(size_t count) {
    std::vector<Hypothesis> ranked = std::move(finished_.empty() ? cut_off_ : finished_);
    if (ranked.empty()) fail_on_dead_end();
    for (Hypothesis& hypothesis : ranked) hypothesis.score = final_score(hypothesis);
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

  // All have one length, so normalising would not change their order.
  std::vector<Extension> best_extensions(const Candidates& best, int32_t first_row) const {
    const kernels::ConstRows values = ops::read_rows(best.log_probs);
    const int64_t count = best.log_probs.size(1);
    const int64_t* tokens = best.tokens.defined() ? best.tokens.const_data_ptr<int64_t>() : nullptr;
    std::vector<Extension> extensions;
    double least = std::numeric_limits<double>::lowest();  // That can still be among the best.
    const auto keep_best = [&] {
      const auto last = extensions.begin() + static_cast<int64_t>(width_) - 1;
      std::ranges::nth_element(extensions, last, &Extension::beats);
      least = last->log_probability;
      extensions.resize(width_);
    };
    for (int32_t row = first_row; row < first_row + std::ssize(live_); ++row) {
      const double so_far = live_[row - first_row].log_probability;
      const float* own = values[row];
      for (int64_t k = 0; k < count; ++k) {
        if (so_far + own[k] < least || !std::isfinite(own[k])) continue;
        const auto token = static_cast<Token>(tokens != nullptr ? tokens[(row * count) + k] : k);
        extensions.push_back({so_far + own[k], row, token, own[k]});
        if (extensions.size() == 2 * width_) keep_best();
      }
    }
    std::ranges::sort(extensions, &Extension::beats);
    extensions.resize(std::min(width_, extensions.size()));
    return extensions;
  }

  double final_score(const Hypothesis& hypothesis) const {
    return normalization_->normalize(hypothesis.log_probability,
                                     hypothesis.tokens.size() + (hypothesis.finished ? 1 : 0));
  }

  size_t width_;
  size_t cap_;
  const LengthNormalization* normalization_;
  std::vector<Hypothesis> live_{Hypothesis{}};
  std::vector<Hypothesis> finished_;
  std::vector<Hypothesis> cut_off_;  // Still live at the length cap.
};

}  // namespace

std::vector<std::vector<Hypothesis>> BeamSearch::search(const SearchInput& input) const {
  const int width = args_.beam_size.value_or(input.model.search_settings().beam_size.value_or(4));
  return search_in_parts(input, width,
                         [&](const SearchInput& part) { return search_together(part, width); });
}

SearchResults BeamSearch::search_together(const SearchInput& input, int width) const {
  const SearchSettings own = input.model.search_settings();
  const bool leaves_it_open = args_.len_norm.args_if<PublishedNormalization>() != nullptr;
  const LengthNormalization& normalization =
      leaves_it_open && own.normalization ? *own.normalization : *normalization_;
  Bans bans(input.blank_tokens, args_.rules, own.rules);
  std::vector<Beam> beams;
  beams.reserve(input.sources.size());
  for (size_t i = 0; i < input.sources.size(); ++i) {
    beams.emplace_back(width, args_.cap.for_source(input, i, args_.rules), normalization);
  }
  const std::unique_ptr<Decoding> decoding = input.model.start(input.sources);
  for (Tokens last(beams.size(), kStartToken); !last.empty();) {
    const Tensor log_probs = decoding->step(last);
    int32_t row = 0;
    for (const Beam& beam : beams) {
      for (const Hypothesis& hypothesis : beam.live())
        bans.add(row++, hypothesis.tokens, beam.cap());
    }
    bans.apply(log_probs);
    const Candidates best = candidates_among(log_probs, width);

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
