#include "xtrain/metrics/error_rate.h"

#include "xtrain/metrics/edit_distance.h"
#include "xtrain/metrics/symbols.h"
#include "xtrain/text/unicode.h"

namespace xtrain {
namespace {

// Comparing two lines of this length takes about two seconds.
constexpr size_t kMaxEditedSymbols = 200'000;

size_t length_in_words(std::string_view line) { return split_words(line).size(); }

size_t length_in_characters(std::string_view line) {
  return characters_without_spaces(line).size();
}

}  // namespace

WEREvaluator::WEREvaluator(const Args& args)
    : SentenceEvaluator({.name = "wer",
                         .title = "WER",
                         .counted = "edit",
                         .unit = "word",
                         .higher_is_better = false,
                         .limit = LengthLimit{"wer", kMaxEditedSymbols, "word", length_in_words}},
                        args.options) {}

SentenceEvaluator::Fraction WEREvaluator::compare(std::string_view hypothesis,
                                                  std::string_view reference) const {
  WordNumbers numbers;
  const Symbols wanted = numbers.number(reference);
  return {edit_distance(numbers.number(hypothesis), wanted), wanted.size()};
}

CEREvaluator::CEREvaluator(const Args& args)
    : SentenceEvaluator(
          {.name = "cer",
           .title = "CER",
           .counted = "edit",
           .unit = "character",
           .higher_is_better = false,
           .limit = LengthLimit{"cer", kMaxEditedSymbols, "character", length_in_characters}},
          args.options) {}

SentenceEvaluator::Fraction CEREvaluator::compare(std::string_view hypothesis,
                                                  std::string_view reference) const {
  const Symbols wanted = characters_without_spaces(reference);
  return {edit_distance(characters_without_spaces(hypothesis), wanted), wanted.size()};
}

}  // namespace xtrain
