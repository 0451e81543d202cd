#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace xtrain {

using Token = int32_t;
using Tokens = std::vector<Token>;
using TokenSpan = std::span<const Token>;

// These ids are the same in every vocabulary. There is no padding token.
constexpr Token kStartToken = 0;  // <s>
constexpr Token kEndToken = 1;    // </s>

}  // namespace xtrain
