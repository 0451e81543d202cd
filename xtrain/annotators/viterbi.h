#pragma once

#include <array>
#include <span>
#include <string>
#include <vector>
#include "xtrain/formats/span_labels.h"
#include "xtrain/kernels/rows.h"
#include "xtrain/text/token.h"

namespace xtrain {

// The labels with the highest sum of scores and transitions, which are laid out as for
// ops::crf_log_probs().
Tokens best_labels(kernels::ConstRows scores, size_t rows, kernels::ConstRows transitions,
                   Token labels);

// The log-probability of each row's label in `path`, summed over the labels of the other rows.
std::vector<double> marginal_log_probs(kernels::ConstRows scores, TokenSpan path,
                                       kernels::ConstRows transitions, Token labels);

// The score of a forbidden label or transition. It is finite, so that there is a best path even
// where the labels allow no valid one.
constexpr float kForbidden = -1e9;

// Which labels a span scheme lets follow which.
class SpanConstraint {
 public:
  SpanConstraint(SpanScheme scheme, std::span<const std::string> labels);

  // Makes the transitions that the scheme rules out kForbidden.
  void forbid(kernels::Rows transitions) const;
  // The valid labels with the highest sum of scores, in time that is linear in their number.
  Tokens best_labels(kernels::ConstRows scores, size_t rows) const;

 private:
  // A label may follow another if it `needs` one of the states that the other `gives`. State 0 is
  // that in which any span may begin, and each type of span has one more for being open.
  static constexpr int32_t kBetweenSpans = 0;
  static constexpr int32_t kNoState = -1;
  struct Rule {
    int32_t needs = kBetweenSpans;
    std::array<int32_t, 2> gives{kBetweenSpans, kNoState};

    bool allows(const Rule& next) const { return gives[0] == next.needs || gives[1] == next.needs; }
  };

  std::vector<Rule> rules_;
  size_t states_;
};

}  // namespace xtrain
