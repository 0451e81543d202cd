#include "xtrain/formats/conllu_conversion.h"

#include "xtrain/base/strings.h"
#include "xtrain/formats/conllu.h"
#include "xtrain/text/unicode.h"

namespace xtrain {

Sentence conllu_from_words(std::span<const std::string> words, int64_t id) {
  Sentence sentence = empty_conll_sentence();
  for (const std::string& word : words) {
    if (strip_spaces(word).empty() || word.find_first_of("\t\r\n") != std::string::npos) {
      throw InputError("word {} is blank, or holds a tab or a line break", sentence.size() + 1);
    }
    sentence.add_word(to_composed(strip_spaces(word)));
  }
  if (!words.empty()) add_comments(sentence, id, /*new_paragraph=*/false);
  return sentence;
}

std::string conllu_text(const Sentence& sentence) {
  Sentence converted = empty_conll_sentence();
  if (*sentence.columns == *converted.columns && sentence.separator == '\t')
    return join_lines(sentence.lines()) + "\n";
  for (size_t word = 0; word < sentence.size(); ++word) {
    converted.add_word(sentence.get(word, "form"));
    for (const std::string& column : *sentence.columns) {
      const std::string_view value = sentence.get(word, column);
      if (column != "id" && value != kNoValue) converted.set(word, column, value);
    }
  }
  return join_lines(converted.lines()) + "\n";
}

}  // namespace xtrain
