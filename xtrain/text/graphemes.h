#pragma once

#include <string_view>
#include <vector>

namespace xtrain {

// The characters that a reader sees, each with its accents, joiners and modifiers (UAX #29).
std::vector<std::string_view> graphemes_of(std::string_view text);

}  // namespace xtrain
