#pragma once

#include <array>
#include <cstdint>

// The variants of a Transformer that a config can name.
namespace xtrain {

enum class Positions : uint8_t { sinusoidal, rotary };
constexpr auto names_of(Positions /*unused*/) { return std::array{"sinusoidal", "rotary"}; }

namespace nn {

enum class NormPlace : uint8_t { pre, post };
constexpr auto names_of(NormPlace /*unused*/) { return std::array{"pre", "post"}; }

}  // namespace nn
}  // namespace xtrain
