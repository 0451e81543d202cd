#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

namespace xtrain {

enum class BleuTokenizer : uint8_t {
  v13a,       // WMT's tokenizer, which splits off ASCII punctuation.
  intl,       // Splits off all Unicode punctuation and symbols.
  character,  // Every character is a word.
  zh,         // Every Chinese character is a word; ASCII punctuation is split off.
  none,
};

constexpr auto names_of(BleuTokenizer /*unused*/) {
  return std::array{"13a", "intl", "char", "zh", "none"};
}

// Puts white space between the words of `line`, where sacreBLEU's tokenizer of that name does.
// Its oddities are kept, since published scores depend on them.
std::string tokenize_for_bleu(std::string_view line, BleuTokenizer tokenizer);

}  // namespace xtrain
