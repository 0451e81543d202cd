#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <utility>
#include <vector>

#include "xtrain/metrics/score.h"

namespace xtrain {

// Indices of sentences, which may repeat.
using SentenceSample = std::span<const size_t>;

// The score of a corpus, and what it would be for any sample of its sentences. It may refer to the
// evaluator and the lines that it came from.
struct Measurement {
  Score score;
  size_t sentences = 0;
  std::function<double(SentenceSample)> value_of;
};

// For a metric that is a function, `score_of`, of counts that are added up with +=.
template <class Counts, class Scorer>
Measurement measure_sum(std::vector<Counts> by_sentence, const Counts& zero,
                        const Scorer& score_of) {
  Counts total = zero;
  for (const Counts& counts : by_sentence) total += counts;
  return {.score = score_of(total),
          .sentences = by_sentence.size(),
          .value_of = [all = std::move(by_sentence), zero, score_of](SentenceSample sample) {
            Counts sum = zero;
            for (const size_t sentence : sample) sum += all[sentence];
            return score_of(sum).value;
          }};
}

// The lines that a sample selects. Empty if `lines` is, as sources often are.
template <class Lines>
auto lines_in(SentenceSample sample, const Lines& lines) {
  std::vector<typename Lines::value_type> chosen;
  if (lines.empty()) return chosen;
  for (const size_t sentence : sample) chosen.push_back(lines[sentence]);
  return chosen;
}

}  // namespace xtrain
