#include "xtrain/text/column_labels.h"

#include <unicode/locid.h>

#include <algorithm>
#include <set>

#include "xtrain/base/strings.h"
#include "xtrain/text/regex.h"
#include "xtrain/text/unicode.h"

namespace xtrain {
namespace {

constexpr std::string_view kLabelWords =
    "source target src trg tgt input output text sentence sentences segment translation original "
    "reference ref language lang id index idx no nr number col column unnamed term gloss headword "
    "lemma lemmas lemmata lexeme form forms inflected inflection wordform features feature feats "
    "tags tag msd morphology unimorph word words spelling orthography grapheme graphemes phones "
    "phone phoneme phonemes pronunciation pron transcription ipa domain split note notes comment "
    "comments score date author url cible texte phrase traduction mot lemme forme traits "
    "prononciation quelle ziel satz übersetzung wort merkmale aussprache origen destino texto "
    "frase "
    "traducción palabra lema forma rasgos pronunciación luganda";

std::set<std::string, std::less<>> known_label_words() {
  const std::vector<std::string_view> fixed = split(kLabelWords, ' ');
  std::set<std::string, std::less<>> words(fixed.begin(), fixed.end());
  for (const char* const* code = icu::Locale::getISOLanguages(); *code != nullptr; ++code) {
    const icu::Locale language(*code);
    words.insert({*code, language.getISO3Language()});
    for (const char* in : {"en", "fr", "es", "de", *code}) {
      icu::UnicodeString name;
      std::string utf8;
      words.insert(to_lower(language.getDisplayLanguage(in, name).toUTF8String(utf8)));
    }
  }
  return words;
}

std::vector<std::string_view> label_words_in(std::string_view cell) {
  static const Regex kWord(R"([\p{L}\p{M}]+)");
  return kWord.find_all(cell);
}

}  // namespace

bool could_be_column_label(std::string_view cell) {
  const std::vector<std::string_view> words = split_words(cell);
  const auto is_long = [](std::string_view word) { return to_characters(word).size() >= 4; };
  return words.size() <= 3 && std::ranges::any_of(label_words_in(cell), is_long) &&
         cell.find_first_of(".,;!?") == std::string_view::npos &&
         std::ranges::none_of(to_characters(cell), [](char32_t one) { return one == U'。'; });
}

bool is_known_column_label(std::string_view cell) {
  static const std::set<std::string, std::less<>> known = known_label_words();
  // A region or a script after a code, as in pt-BR and bam_Latn.
  static const Regex kLocaleEnding(R"((?<=^[a-zA-Z]{2}|^[a-zA-Z]{3})[-_][a-zA-Z]{2,4}$)");
  const std::string label = to_lower(to_composed(kLocaleEnding.replace_all(cell, "")));
  const std::vector<std::string_view> words = label_words_in(label);
  if (known.contains(label) || label == "#") return true;
  return !words.empty() && words.size() <= 3 && !label.ends_with('.') &&
         label.find_first_of(",;!?") == std::string::npos &&
         std::ranges::all_of(words, [&](std::string_view word) {
           // Short codes are too like words, or like phones, to count where spaces divide them.
           return known.contains(word) && (word.size() > 3 || split_words(label).size() == 1);
         });
}

}  // namespace xtrain
