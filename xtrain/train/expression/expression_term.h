#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

namespace xtrain::arithmetic {

enum class Operation : uint8_t {
  // Leaves.
  number,
  scores,
  omitted,  // A part of a slice.
  // Operations on lists.
  list,
  index,  // list, index
  slice,  // list, start, stop, step
  min,
  max,
  sum,
  len,
  // Operations on one number.
  negate,
  logical_not,
  abs,
  log,
  exp,
  sqrt,
  // Operations on two numbers.
  add,
  subtract,
  multiply,
  divide,
  floor_divide,
  modulo,
  power,
  // These evaluate only the operands that they need.
  conditional,  // condition, if true, if false
  logical_and,
  logical_or,
  chain,  // A number, then comparisons that each hold their right side: a, (< b), (<= c).
  less,
  less_equal,
  greater,
  greater_equal,
  equal,
  not_equal,
};

// A node of an expression's syntax tree.
struct Term {
  Operation operation = Operation::omitted;
  size_t position = 0;  // The offset of its first character.
  std::vector<Term> operands{};
  double number = 0;

  bool is_list() const {
    if (operation == Operation::conditional) return operands[1].is_list();
    return operation == Operation::scores || operation == Operation::list ||
           operation == Operation::slice;
  }
};

// Parses and type-checks an expression, whose value must be a number and not a list.
Term parse(std::string_view text);

// See Expression::operator().
double evaluate(const Term& term, std::span<const double> x);

// The length of a list term; nothing if it is undefined, as with a step of 0.
std::optional<size_t> evaluate_length(const Term& term, std::span<const double> x);

}  // namespace xtrain::arithmetic
