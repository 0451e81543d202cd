#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <numeric>

#include "xtrain/train/expression/expression_term.h"

namespace xtrain::arithmetic {
namespace {

constexpr double kUndefined = std::numeric_limits<double>::quiet_NaN();

// Python's %, whose result has the sign of the divisor.
double floor_remainder(double a, double b) {
  const double remainder = std::fmod(a, b);
  return remainder != 0 && (remainder < 0) != (b < 0) ? remainder + b : remainder;
}

// Python's //. floor(a / b) would be wrong when the division rounds up: 1 // 0.1 is 9.
double floor_quotient(double a, double b) {
  const double remainder = std::fmod(a, b);
  const double truncated = std::round((a - remainder) / b);
  return remainder != 0 && (remainder < 0) != (b < 0) ? truncated - 1 : truncated;
}

// Python raises where a function of finite numbers is infinite: log(0), exp(1000), 0 ** -1.
double unless_overflown(double result, double a, double b = 0) {
  return std::isinf(result) && std::isfinite(a) && std::isfinite(b) ? kUndefined : result;
}

double of_number(Operation operation, double a) {
  switch (operation) {
    case Operation::negate:
      return -a;
    case Operation::logical_not:
      return a == 0;
    case Operation::abs:
      return std::abs(a);
    case Operation::log:
      return unless_overflown(std::log(a), a);
    case Operation::exp:
      return unless_overflown(std::exp(a), a);
    case Operation::sqrt:
      return std::sqrt(a);
    default:
      return kUndefined;
  }
}

double of_numbers(Operation operation, double a, double b) {
  switch (operation) {
    case Operation::add:
      return a + b;
    case Operation::subtract:
      return a - b;
    case Operation::multiply:
      return a * b;
    case Operation::divide:
      return b != 0 ? a / b : kUndefined;
    case Operation::floor_divide:
      return floor_quotient(a, b);
    case Operation::modulo:
      return floor_remainder(a, b);
    case Operation::power:
      return unless_overflown(std::pow(a, b), a, b);
    case Operation::less:
      return a < b;
    case Operation::less_equal:
      return a <= b;
    case Operation::greater:
      return a > b;
    case Operation::greater_equal:
      return a >= b;
    case Operation::equal:
      return a == b;
    case Operation::not_equal:
      return a != b;
    default:
      return kUndefined;
  }
}

double of_list(Operation operation, std::span<const double> items) {
  if (operation == Operation::len) return items.size();
  if (operation == Operation::sum) return std::accumulate(items.begin(), items.end(), 0.0);
  if (items.empty() || std::ranges::any_of(items, [](double item) { return std::isnan(item); })) {
    return kUndefined;
  }
  return operation == Operation::min ? std::ranges::min(items) : std::ranges::max(items);
}

// One evaluation. It remembers having met a NaN, since comparisons and powers would lose that.
class Evaluation {
 public:
  explicit Evaluation(std::span<const double> x) : x_(x) {}

  bool undefined() const { return undefined_; }

  double number(const Term& term) {
    const double value = compute(term);
    undefined_ |= std::isnan(value);
    return value;
  }

  std::vector<double> list(const Term& term) {
    if (term.operation == Operation::scores) return {x_.begin(), x_.end()};
    if (term.operation == Operation::conditional) return list(branch(term));
    if (term.operation == Operation::slice) return slice(term.operands);
    std::vector<double> items;
    items.reserve(term.operands.size());
    for (const Term& item : term.operands) items.push_back(number(item));
    return items;
  }

 private:
  double compute(const Term& term) {
    const std::vector<Term>& operands = term.operands;
    switch (term.operation) {
      case Operation::number:
        return term.number;
      case Operation::index:
        return item(operands);
      case Operation::conditional:
        return number(branch(term));
      case Operation::chain:
        return chain(operands);
      default:
        break;
    }
    if (operands[0].is_list()) return of_list(term.operation, list(operands[0]));
    const double first = number(operands[0]);
    if (operands.size() == 1) return of_number(term.operation, first);
    if (term.operation == Operation::logical_and) return first != 0 ? number(operands[1]) : first;
    if (term.operation == Operation::logical_or) return first != 0 ? first : number(operands[1]);
    return of_numbers(term.operation, first, number(operands[1]));
  }

  const Term& branch(const Term& term) {
    return term.operands[number(term.operands[0]) != 0 ? 1 : 2];
  }

  bool chain(std::span<const Term> operands) {
    double left = number(operands.front());
    for (const Term& comparison : operands.subspan(1)) {
      const double right = number(comparison.operands.front());
      if (of_numbers(comparison.operation, left, right) == 0) return false;
      left = right;
    }
    return true;
  }

  int64_t integer(const Term& term) {
    const double value = number(term);
    undefined_ |= value != std::floor(value);
    // The bound is beyond the end of any list, and far from overflow.
    return std::isnan(value) ? 0 : static_cast<int64_t>(std::clamp(value, -1e15, 1e15));
  }

  double item(std::span<const Term> operands) {
    const std::vector<double> items = list(operands[0]);
    int64_t index = integer(operands[1]);
    if (index < 0) index += std::ssize(items);
    return index >= 0 && index < std::ssize(items) ? items[index] : kUndefined;
  }

  std::vector<double> slice(std::span<const Term> operands) {
    const std::vector<double> items = list(operands[0]);
    const int64_t step = operands[3].operation == Operation::omitted ? 1 : integer(operands[3]);
    if (step == 0) {
      undefined_ = true;
      return {};
    }
    // Going backwards, a slice starts at the last item and stops before the first.
    const int64_t lowest = step > 0 ? 0 : -1;
    const int64_t highest = lowest + std::ssize(items);
    const auto bound = [&](const Term& term, int64_t if_omitted) {
      if (term.operation == Operation::omitted) return if_omitted;
      const int64_t index = integer(term);
      return std::clamp<int64_t>(index < 0 ? index + std::ssize(items) : index, lowest, highest);
    };
    const int64_t start = bound(operands[1], step > 0 ? lowest : highest);
    const int64_t stop = bound(operands[2], step > 0 ? highest : lowest);
    std::vector<double> taken;
    for (int64_t i = start; step > 0 ? i < stop : i > stop; i += step) taken.push_back(items[i]);
    return taken;
  }

  std::span<const double> x_;
  bool undefined_ = false;
};

}  // namespace

double evaluate(const Term& term, std::span<const double> x) {
  Evaluation evaluation(x);
  const double value = evaluation.number(term);
  return evaluation.undefined() ? kUndefined : value;
}

std::optional<size_t> evaluate_length(const Term& term, std::span<const double> x) {
  Evaluation evaluation(x);
  const size_t length = evaluation.list(term).size();
  return evaluation.undefined() ? std::nullopt : std::optional(length);
}

}  // namespace xtrain::arithmetic
