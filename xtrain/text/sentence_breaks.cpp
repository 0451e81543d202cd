#include "xtrain/text/sentence_breaks.h"

#include <unicode/brkiter.h>
#include <unicode/resbund.h>
#include <unicode/uchar.h>
#include <unicode/utext.h>

#include <algorithm>
#include <memory>
#include <set>
#include <string>

#include <tuple>
#include "xtrain/base/error.h"
#include "xtrain/text/boundaries.h"
#include "xtrain/text/unicode.h"

namespace xtrain {
namespace {

// CLDR's lists. One language's "out." or "mar." is another's word, so those in small Latin letters
// count only for German, where a capital often follows them.
std::set<std::string, std::less<>> common_abbreviations() {
  // CLDR lacks some of these.
  std::set<std::string, std::less<>> all{"Dr.",   "Nr.",  "Prof.", "St.",  "bzw.", "ca.",
                                         "evtl.", "ggf.", "inkl.", "sog.", "vgl.", "vs."};
  for (const std::string language : {"de", "en", "es", "fr", "it", "pt", "ru"}) {
    UErrorCode status = U_ZERO_ERROR;
    icu::ResourceBundle list =
        icu::ResourceBundle("ICUDATA-brkitr", icu::Locale(language.c_str()), status)
            .get("exceptions", status)
            .get("SentenceBreak", status);
    while (U_SUCCESS(status) && list.hasNext()) {
      std::string word;
      list.getNextString(status).toUTF8String(word);
      if (language == "de" || word[0] < 'a' || word[0] > 'z') all.insert(word);
    }
    if (U_FAILURE(status)) throw Error("ICU has no abbreviations: {}", u_errorName(status));
  }
  return all;
}

bool ends_in_abbreviation(std::string_view sentence) {
  static const auto kAbbreviations = common_abbreviations();
  if (!sentence.ends_with('.')) return false;
  std::string_view word = split_words(sentence).back();
  word.remove_prefix(std::min(word.find_first_not_of("([\"'"), word.size() - 1));
  if (kAbbreviations.contains(word)) return true;
  const std::u32string stem = to_characters(to_composed(word.substr(0, word.size() - 1)));
  const bool is_ordinal = !stem.empty() && stem.size() <= 2 && std::ranges::all_of(stem, u_isdigit);
  // As in "J. Smith" and "e.g. Oslo".
  const bool ends_in_initial = !stem.empty() && u_hasBinaryProperty(stem.back(), UCHAR_CASED) &&
                               (stem.size() == 1 || stem[stem.size() - 2] == '.');
  return is_ordinal || ends_in_initial;
}

}  // namespace

std::vector<std::string_view> split_sentences(std::string_view line) {
  UErrorCode status = U_ZERO_ERROR;
  // An iterator is slow to make, and threads cannot share one.
  thread_local const std::unique_ptr<icu::BreakIterator> breaks(
      icu::BreakIterator::createSentenceInstance(icu::Locale::getRoot(), status));
  UText view = UTEXT_INITIALIZER;
  const icu::LocalUTextPointer closer(
      utext_openUTF8(&view, line.data(), std::ssize(line), &status));
  if (breaks) breaks->setText(&view, status);
  if (!breaks || U_FAILURE(status))
    throw Error("ICU cannot find sentences: {}", u_errorName(status));

  std::vector<std::string_view> sentences;
  for (int32_t begin = 0, last = 0, end = 0; (end = breaks->next()) != icu::BreakIterator::DONE;
       last = end) {
    if (end < std::ssize(line) && ends_in_abbreviation(strip_spaces(line.substr(last, end - last))))
      continue;
    const std::string_view sentence = strip_spaces(line.substr(begin, end - begin));
    if (!sentence.empty()) sentences.push_back(sentence);
    begin = end;
  }
  return sentences;
}

std::pair<std::string_view, std::string_view> split_in_half(std::string_view text) {
  const std::vector<std::string_view> graphemes = graphemes_of(text);
  if (graphemes.size() < 2) return {text, {}};
  const auto first_of = [&](size_t i) {
    std::string_view grapheme = graphemes[i];
    return take_character(grapheme);
  };
  // Of a cut before grapheme i. Only wide punctuation goes without a space: "1,000" is one word.
  const auto rank = [&](size_t i) {
    const char32_t before = first_of(i - 1);
    const bool is_at_space = is_space(first_of(i));
    const bool ends_clause =
        u_hasBinaryProperty(before, UCHAR_TERMINAL_PUNCTUATION) && (is_at_space || before > 0x7f);
    const auto off_middle = std::abs(static_cast<int64_t>(2 * i) - std::ssize(graphemes));
    return std::tuple(ends_clause, is_at_space, -off_middle);
  };
  size_t best = graphemes.size() / 2;
  for (size_t i = std::max<size_t>(graphemes.size() / 4, 1); i <= graphemes.size() * 3 / 4; ++i) {
    if (rank(i) > rank(best)) best = i;
  }
  const size_t cut = graphemes[best].data() - text.data();
  return {strip_spaces(text.substr(0, cut)), strip_spaces(text.substr(cut))};
}

}  // namespace xtrain
