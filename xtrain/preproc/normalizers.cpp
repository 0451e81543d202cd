#include "xtrain/preproc/normalizers.h"

#include <algorithm>

namespace xtrain {

std::string NormalizerRemovePunct::rewrite(std::string_view line) const {
  const auto unwanted = [&](char32_t character) {
    return major_category(character) == 'P' && allowed_.find(character) == std::u32string::npos;
  };
  std::string text;
  for (const std::string_view written : split_words(line)) {
    std::u32string word = to_characters(written);
    if (everywhere_) std::erase_if(word, unwanted);
    while (!word.empty() && unwanted(word.back())) word.pop_back();
    word.erase(word.begin(), std::ranges::find_if_not(word, unwanted));
    if (!word.empty() && !text.empty()) text += ' ';
    for (const char32_t character : word) append_utf8(text, character);
  }
  return text;
}

}  // namespace xtrain
