#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

namespace xtrain::arithmetic {

struct Token {
  enum class Kind : uint8_t { number, name, symbol, end };

  Kind kind;
  std::string_view text;  // A name includes its dots: "math.log".
  size_t position;
};

// The last token is always the end.
std::vector<Token> tokenize(std::string_view text);

// Throws the InputError for a mistake at `position`, which counts from 0.
[[noreturn]] void reject(std::string_view text, size_t position, std::string_view problem);

}  // namespace xtrain::arithmetic
