#include "xtrain/search/beam_search.h"

#include <algorithm>
#include <cmath>
#include <functional>

#include "xtrain/nn/ops.h"

namespace xtrain {
namespace {

// The search for one sentence, which no other sentence of the batch can influence.
class Beam {
 public:
  Beam(size_t width, size_t cap, const LengthNormalization& normalization)
      : width_(width), cap_(cap), normalization_(&normalization) {}

  const std::vector<Hypothesis>& live() const { return live_; }
  size_t cap() const { return cap_; }

  // The live hypotheses stand in `best` from `first_row` on. Appends the parent row of each new
  // one.
  void advance(const ops::TopK& best, int32_t first_row, std::vector<int32_t>& parents) {
    std::vector<Hypothesis> grown;
    std::vector<int32_t> rows;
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
    std::ranges::stable_sort(finished_, std::greater(), &Hypothesis::score);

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
  };

  // All have one length, so normalising would not change their order.
  std::vector<Extension> best_extensions(const ops::TopK& best, int32_t first_row) const {
    const auto values = best.values.accessor<float, 2>();
    const auto columns = best.columns.accessor<int64_t, 2>();
    std::vector<Extension> extensions;
    for (int32_t row = first_row; row < first_row + std::ssize(live_); ++row) {
      for (int64_t k = 0; k < values.size(1) && std::isfinite(values[row][k]); ++k) {
        extensions.push_back({live_[row - first_row].log_probability + values[row][k], row,
                              static_cast<Token>(columns[row][k])});
      }
    }
    std::ranges::stable_sort(extensions, std::greater(), &Extension::log_probability);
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
  std::vector<Beam> beams;
  beams.reserve(input.sources.size());
  for (size_t i = 0; i < input.sources.size(); ++i) {
    beams.emplace_back(args_.beam_size, args_.cap.for_source(input.sources[i].size()),
                       *normalization_);
  }
  const std::unique_ptr<Decoding> decoding = input.model.start(input.sources);
  for (Tokens last(beams.size(), kStartToken); !last.empty();) {
    const Tensor log_probs = decoding->step(last).cpu();
    int32_t row = 0;
    for (const Beam& beam : beams) {
      for (const Hypothesis& hypothesis : beam.live()) {
        forbid_empty_output(log_probs, row++, hypothesis.tokens, beam.cap(), input.blank_tokens);
      }
    }
    const ops::TopK best =
        ops::top_k(log_probs, std::min<int64_t>(args_.beam_size, log_probs.size(1)));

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
  for (Beam& beam : beams) outputs.push_back(beam.take_best(args_.one_best ? 1 : args_.beam_size));
  return outputs;
}

}  // namespace xtrain
