#include "xtrain/train/expression/expression.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include "xtrain/base/strings.h"
#include "xtrain/train/expression/expression_term.h"
#include "xtrain/train/expression/expression_tokens.h"

namespace xtrain {
namespace arithmetic {
namespace {

bool is_constant(const Term& term) {
  return term.operation != Operation::scores && std::ranges::all_of(term.operands, is_constant);
}

// Rejects a constant index or slice bound that is not whole, so that it fails before training.
void check_whole_numbers(std::string_view text, const Term& term) {
  for (const Term& operand : term.operands) check_whole_numbers(text, operand);
  if (term.operation != Operation::index && term.operation != Operation::slice) return;
  for (size_t i = 1; i < term.operands.size(); ++i) {
    const Term& part = term.operands[i];
    if (part.operation == Operation::omitted || !is_constant(part)) continue;
    const double value = evaluate(part, {});
    if (value != std::floor(value)) {
      reject(text, part.position, fmt::format("an index must be a whole number, got {}", value));
    }
    if (i == 3 && value == 0) reject(text, part.position, "the step of a slice cannot be 0");
  }
}

void check_range(std::string_view text, const Term& list, const Term& index,
                 std::span<const double> unknown_scores) {
  if (list.operation == Operation::conditional) {
    check_range(text, list.operands[1], index, unknown_scores);
    check_range(text, list.operands[2], index, unknown_scores);
    return;
  }
  const std::optional<size_t> length = list.operation == Operation::list
                                           ? list.operands.size()
                                           : evaluate_length(list, unknown_scores);
  const double value = evaluate(index, {});
  if (!length || (value >= 0 ? value < *length : -value <= *length)) return;
  const bool is_x = list.operation == Operation::scores;
  reject(text, index.position,
         fmt::format("index {} is out of range: {} has {}, counted from 0", value,
                     is_x ? "x" : "the list", count_of(*length, is_x ? "score" : "item")));
}

void check_ranges(std::string_view text, const Term& term, std::span<const double> unknown_scores) {
  for (const Term& operand : term.operands) check_ranges(text, operand, unknown_scores);
  if (term.operation == Operation::index && is_constant(term.operands[1])) {
    check_range(text, term.operands[0], term.operands[1], unknown_scores);
  }
}

}  // namespace
}  // namespace arithmetic

Expression::Expression(std::string_view text)
    : text_(text), root_(std::make_shared<arithmetic::Term>(arithmetic::parse(text))) {
  arithmetic::check_whole_numbers(text_, *root_);
}

double Expression::operator()(std::span<const double> x) const {
  return arithmetic::evaluate(*root_, x);
}

void Expression::check_indices(size_t size) const {
  // The scores are unknown yet, so NaN stands in. Lengths that depend on them go unchecked.
  const std::vector<double> unknown_scores(size, std::numeric_limits<double>::quiet_NaN());
  arithmetic::check_ranges(text_, *root_, unknown_scores);
}

}  // namespace xtrain
