#include "xtrain/metrics/gleu.h"

#include <algorithm>

#include "xtrain/metrics/symbols.h"

namespace xtrain {

void GLEUEvaluator::Args::check(Problems& problems) const {
  if (min_length > max_length) {
    problems.error("min_length",
                   fmt::format("min_length {} exceeds max_length {}", min_length, max_length));
  }
}

GLEUEvaluator::GLEUEvaluator(const Args& args)
    : SentenceEvaluator(
          {.name = "gleu",
           .title = "GLEU",
           .counted = "matching n-gram",
           .unit = "n-gram",
           .higher_is_better = true,
           .shown_as_percentage = false},
          {.case_sensitive = true, .write_sentence_scores = args.write_sentence_scores}),
      min_length_(args.min_length),
      max_length_(args.max_length) {}

SentenceEvaluator::Fraction GLEUEvaluator::compare(std::string_view hypothesis,
                                                   std::string_view reference) const {
  WordNumbers numbers;
  const Symbols found_words = numbers.number(hypothesis);
  const Symbols wanted_words = numbers.number(reference);
  Fraction fraction;
  for (size_t order = min_length_; order <= max_length_; ++order) {
    const Ngrams found(found_words, order);
    const Ngrams wanted(wanted_words, order);
    fraction.count += found.count_shared(wanted);
    fraction.total += std::max(found.size(), wanted.size());
  }
  return fraction;
}

}  // namespace xtrain
