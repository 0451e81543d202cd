#include "xtrain/annotators/conll_readers.h"

#include <algorithm>
#include "xtrain/text/unicode.h"

namespace xtrain {

Sentence ConllReader::parse_gold(std::string_view record) const {
  Sentence sentence = parse_input(record);
  sentence.arcs();  // Throws for heads that are no tree.
  return sentence;
}

bool ConllReader::recognises(LineSource& source) const {
  constexpr size_t kFarthestLook = 1000;
  for (size_t ahead = 0; ahead < kFarthestLook; ++ahead) {
    const std::string* line = source.peek(ahead);
    if (line == nullptr) break;
    if (opens_conllu(*line)) return true;
    if (is_blank(*line) || line->starts_with('#')) continue;
    const std::vector<std::string_view> fields = split_words(*line);
    return looks_like_conll(*line) ||
           (fields[0] == "1" && std::ranges::count(fields, kNoValue) > 1);
  }
  return false;
}

Sentence ConllReader::from_words(std::span<const std::string_view> words, int64_t id) const {
  Sentence sentence = empty_conll_sentence();
  for (const std::string_view word : words) sentence.add_word(word);
  if (dialect_ == Conll::u) add_comments(sentence, id, /*new_paragraph=*/false);
  return sentence;
}

}  // namespace xtrain
