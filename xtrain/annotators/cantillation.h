#pragma once

namespace xtrain {

// The accents and the meteg of Biblical Hebrew say how a word is chanted in its verse. They give
// one word dozens of spellings, and say nothing of its parts.
inline bool is_cantillation(char32_t character) {
  return (character >= 0x591 && character <= 0x5af) || character == 0x5bd;
}

}  // namespace xtrain
