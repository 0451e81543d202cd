#pragma once

#include <optional>
#include <string>

#include "xtrain/config/codec.h"
#include "xtrain/train/expression/expression.h"

namespace xtrain {

// Lets an argument be an Expression, whose syntax is then checked with the rest of the config.
template <>
struct Codec<Expression> {
  static ValueType type() { return {ValueType::Kind::text}; }

  static Expression read(const Node& node, Loader& loader) {
    try {
      if (node.is_scalar()) return Expression(loader.read_text(node));
      loader.mismatch(node, "an expression");
    } catch (const InputError& error) {
      loader.mismatch(node, "an expression", error.what());
    }
    return Expression("0");
  }

  static Node write(const Expression& expression) { return Node::scalar(expression.text()); }
};

}  // namespace xtrain
