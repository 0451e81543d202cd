#pragma once

#include <vector>

#include "xtrain/data/input_lines.h"

namespace xtrain {

enum class InputCuts : uint8_t {
  anywhere,
  blocks,  // Only at blank lines, and not after a comment, which may belong to what follows.
};

// `count` consecutive parts of about equal size, which keep their line numbers. Some may be empty.
std::vector<InputLines> cut_input(const InputLines& input, size_t count, InputCuts cuts);

}  // namespace xtrain
