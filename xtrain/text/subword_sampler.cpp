#include "xtrain/text/subword_sampler.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <vector>

#include "xtrain/text/unicode.h"

namespace xtrain {
namespace {

// The last piece of one segmentation up to a position in the text.
struct Arrival {
  double score;
  size_t from;
  size_t from_rank;
  Token id;
};

double log_sum_of(std::span<const Arrival> arrivals) {
  const double top = std::ranges::max(arrivals, {}, &Arrival::score).score;
  double sum = 0;
  for (const Arrival& arrival : arrivals) sum += std::exp(arrival.score - top);
  return top + std::log(sum);
}

// Draws an arrival with probability proportional to exp(score).
size_t draw_arrival(std::span<const Arrival> arrivals, Random& random) {
  const double log_total = log_sum_of(arrivals);
  double left = random.uniform();
  size_t choice = 0;
  while (choice + 1 < arrivals.size() &&
         (left -= std::exp(arrivals[choice].score - log_total)) >= 0) {
    ++choice;
  }
  return choice;
}

}  // namespace

SubwordSampler::SubwordSampler(const SubwordModel& model, double alpha, int best,
                               std::span<const std::string> symbols)
    : model_(model), alpha_(alpha), best_(best), unigram_(model.is_unigram()) {
  for (Token id = 0; id < model.size(); ++id) {
    longest_piece_ = std::max(longest_piece_, model.piece(id).size());
  }
  for (const std::string& symbol : symbols) {
    if (const std::optional<Token> id = model.find_text(symbol)) symbols_.insert(*id);
  }
}

Tokens SubwordSampler::resample(TokenSpan ids, Random& random) const {
  Tokens out;
  std::string run;
  const auto sample_run = [&] {
    if (run.empty()) return;
    if (!unigram_) {
      merge_with_dropout(run, random, out);
    } else if (best_ < 0) {
      sample_from_all(run, random, out);
    } else {
      sample_from_best(run, random, out);
    }
    run.clear();
  };
  for (const Token id : ids) {
    if (id < 0 || !model_.is_text(id) || symbols_.contains(id)) {
      sample_run();
      out.push_back(id);
      continue;
    }
    if (!unigram_ && model_.piece(id).starts_with(kWordStart)) sample_run();
    run += model_.piece(id);
  }
  sample_run();
  return out;
}

template <class Use>
void SubwordSampler::for_each_piece_ending(std::string_view text, size_t end,
                                           const Use& use) const {
  const auto starts_character = [&](size_t at) {
    return at == text.size() || (text[at] & 0xC0) != 0x80;
  };
  if (!starts_character(end)) return;
  for (size_t begin = end - std::min(end, longest_piece_); begin < end; ++begin) {
    if (!starts_character(begin)) continue;
    if (const std::optional<Token> id = model_.find_text(text.substr(begin, end - begin))) {
      use(begin, *id);
    }
  }
}

// Sums over all paths going forward, then draws one going back.
void SubwordSampler::sample_from_all(std::string_view text, Random& random, Tokens& out) const {
  std::vector<std::vector<Arrival>> arrivals(text.size() + 1);
  std::vector<double> log_sums(text.size() + 1);
  for (size_t end = 1; end <= text.size(); ++end) {
    for_each_piece_ending(text, end, [&](size_t begin, Token id) {
      if (begin > 0 && arrivals[begin].empty()) return;
      arrivals[end].push_back({log_sums[begin] + (alpha_ * model_.score(id)), begin, 0, id});
    });
    if (!arrivals[end].empty()) log_sums[end] = log_sum_of(arrivals[end]);
  }
  const auto first = std::ssize(out);
  for (size_t at = text.size(); at > 0;) {
    const Arrival& arrival = arrivals[at][draw_arrival(arrivals[at], random)];
    out.push_back(arrival.id);
    at = arrival.from;
  }
  std::reverse(out.begin() + first, out.end());
}

// Viterbi search that keeps the best few paths to each place.
void SubwordSampler::sample_from_best(std::string_view text, Random& random, Tokens& out) const {
  std::vector<std::vector<Arrival>> arrivals(text.size() + 1);
  arrivals[0].emplace_back();
  for (size_t end = 1; end <= text.size(); ++end) {
    std::vector<Arrival>& here = arrivals[end];
    for_each_piece_ending(text, end, [&](size_t begin, Token id) {
      for (size_t rank = 0; rank < arrivals[begin].size(); ++rank) {
        here.push_back({arrivals[begin][rank].score + model_.score(id), begin, rank, id});
      }
    });
    std::ranges::stable_sort(here, std::greater(), &Arrival::score);
    here.resize(std::min<size_t>(here.size(), std::max(best_, 1)));
  }
  for (Arrival& path : arrivals.back()) path.score *= alpha_;
  const auto first = std::ssize(out);
  for (size_t at = text.size(), rank = draw_arrival(arrivals.back(), random); at > 0;) {
    const Arrival& arrival = arrivals[at][rank];
    out.push_back(arrival.id);
    at = arrival.from;
    rank = arrival.from_rank;
  }
  std::reverse(out.begin() + first, out.end());
}

void SubwordSampler::merge_with_dropout(std::string_view text, Random& random, Tokens& out) const {
  struct Part {
    std::string_view text;
    // The score of merging with the next part, unless that merge was dropped.
    std::optional<float> merge_score;
  };
  std::vector<Part> parts;
  for (std::string_view rest = text; !rest.empty();) {
    const char* begin = rest.data();
    take_character(rest);
    parts.push_back({{begin, rest.data()}});
  }
  const auto joined = [&](size_t i) {
    return std::string_view(parts[i].text.begin(), parts[i + 1].text.end());
  };
  const auto score_merge = [&](size_t i) {
    const auto id = i + 1 < parts.size() ? model_.find_text(joined(i)) : std::nullopt;
    parts[i].merge_score = id ? std::optional(model_.score(*id)) : std::nullopt;
  };
  for (size_t i = 0; i < parts.size(); ++i) score_merge(i);
  while (true) {
    const size_t best = std::ranges::max_element(parts, {}, &Part::merge_score) - parts.begin();
    if (!parts[best].merge_score) break;
    if (random.uniform() < alpha_) {
      parts[best].merge_score.reset();
      continue;
    }
    parts[best].text = joined(best);
    parts.erase(parts.begin() + static_cast<ptrdiff_t>(best) + 1);
    score_merge(best);
    if (best > 0) score_merge(best - 1);
  }
  for (const Part& part : parts) {
    out.push_back(model_.find_text(part.text).value_or(model_.unknown()));
  }
}

}  // namespace xtrain
