#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <string_view>

namespace xtrain {
namespace arithmetic {
struct Term;
}

// Python-style arithmetic over a list of scores `x`, for `dev_combinator`: "x[0] - sum(x[1:])".
//
// It has numbers, lists, indices, slices, + - * / // % **, comparisons, and, or, not,
// `a if c else b`, and min, max, sum, len, abs, log, exp and sqrt (the last three also as
// math.log and so on). All numbers are doubles, and operators do not apply to lists.
class Expression {
 public:
  // Throws an InputError that gives the place of the mistake.
  explicit Expression(std::string_view text);

  // NaN where Python would raise, as for 1 / 0 or log(0). NaN too if any score that is used is
  // NaN, even in a comparison or in max(): a failed evaluation must not pass for a good one.
  double operator()(std::span<const double> x) const;

  // Throws an InputError if a constant index, in any branch, is out of range for `size` scores.
  void check_indices(size_t size) const;

  const std::string& text() const { return text_; }

 private:
  std::string text_;
  std::shared_ptr<const arithmetic::Term> root_;
};

}  // namespace xtrain
