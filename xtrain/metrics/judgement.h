#pragma once

#include <cstdint>

namespace xtrain {

// How one word, arc or span of either file fares in a score.
enum class Judgement : uint8_t { left_out, right, wrong };

}  // namespace xtrain
