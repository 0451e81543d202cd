#include "xtrain/annotators/viterbi.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>

namespace xtrain {
namespace {

template <class Term>
double log_sum_over(Token labels, const Term& term) {
  double largest = term(0);
  for (Token label = 1; label < labels; ++label) largest = std::max<double>(largest, term(label));
  double sum = 0;
  for (Token label = 0; label < labels; ++label) sum += std::exp(term(label) - largest);
  return largest + std::log(sum);
}

}  // namespace

Tokens best_labels(kernels::ConstRows scores, size_t rows, kernels::ConstRows transitions,
                   Token labels) {
  std::vector<double> totals(transitions[labels], transitions[labels] + labels);
  std::vector<Tokens> before(rows, Tokens(labels));
  for (size_t row = 0; row < rows; ++row) {
    const std::vector<double> last = totals;
    for (Token label = 0; label < labels; ++label) {
      for (Token from = 0; row > 0 && from < labels; ++from) {
        const double total = last[from] + transitions[from][label];
        if (from > 0 && total <= totals[label]) continue;
        totals[label] = total;
        before[row][label] = from;
      }
      totals[label] += scores[row][label] + (row + 1 == rows ? transitions[label][labels] : 0);
    }
  }
  Tokens path(rows);
  auto label = static_cast<Token>(std::ranges::max_element(totals) - totals.begin());
  for (size_t row = rows; row-- > 0; label = before[row][label]) path[row] = label;
  return path;
}

// The forward-backward algorithm. Neither table counts the score of its own row.
std::vector<double> marginal_log_probs(kernels::ConstRows scores, TokenSpan path,
                                       kernels::ConstRows transitions, Token labels) {
  const size_t rows = path.size();
  std::vector before(rows, std::vector<double>(labels));
  std::vector after(rows, std::vector<double>(labels));
  for (size_t row = 0, back = rows - 1; row < rows; ++row, --back) {
    for (Token label = 0; label < labels; ++label) {
      const auto from = [&](Token other) {
        return before[row - 1][other] + scores[row - 1][other] + transitions[other][label];
      };
      const auto to = [&](Token other) {
        return after[back + 1][other] + scores[back + 1][other] + transitions[label][other];
      };
      before[row][label] = row == 0 ? transitions[labels][label] : log_sum_over(labels, from);
      after[back][label] = row == 0 ? transitions[label][labels] : log_sum_over(labels, to);
    }
  }
  std::vector<double> marginals;
  for (size_t row = 0; row < rows; ++row) {
    const auto through = [&](Token label) {
      return before[row][label] + scores[row][label] + after[row][label];
    };
    marginals.push_back(through(path[row]) - log_sum_over(labels, through));
  }
  return marginals;
}

SpanConstraint::SpanConstraint(SpanScheme scheme, std::span<const std::string> labels) {
  std::map<std::string_view, int32_t> types;
  for (const std::string& text : labels) {
    const SpanLabel label(text);
    const int32_t open = types.emplace(label.type, types.size() + 1).first->second;
    Rule& rule = rules_.emplace_back();
    if (needs_open_span(scheme, label)) rule.needs = open;
    if (label.is_open()) rule.gives = {closes_spans(scheme) ? kNoState : kBetweenSpans, open};
  }
  states_ = types.size() + 1;
}

void SpanConstraint::forbid(kernels::Rows transitions) const {
  const auto rule = [&](size_t label) { return label < rules_.size() ? rules_[label] : Rule(); };
  for (size_t from = 0; from <= rules_.size(); ++from) {
    for (size_t to = 0; to <= rules_.size(); ++to) {
      if (!rule(from).allows(rule(to))) transitions[from][to] = kForbidden;
    }
  }
}

// Viterbi's algorithm over the states, each of which keeps the best label that gives it.
Tokens SpanConstraint::best_labels(kernels::ConstRows scores, size_t rows) const {
  constexpr double kUnreached = -std::numeric_limits<double>::infinity();
  std::vector<double> totals(states_, kForbidden);
  totals[kBetweenSpans] = 0;
  std::vector<Tokens> givers(rows, Tokens(states_));
  for (size_t row = 0; row < rows; ++row) {
    std::vector<double> next(states_, kUnreached);
    for (Token label = 0; label < std::ssize(rules_); ++label) {
      const double total = totals[rules_[label].needs] + scores[row][label];
      for (const int32_t state : rules_[label].gives) {
        if (state == kNoState || !(total > next[state])) continue;
        next[state] = total;
        givers[row][state] = label;
      }
    }
    totals = std::move(next);
  }
  Tokens path(rows);
  int32_t state = kBetweenSpans;
  for (size_t row = rows; row-- > 0; state = rules_[path[row]].needs)
    path[row] = givers[row][state];
  return path;
}

}  // namespace xtrain
