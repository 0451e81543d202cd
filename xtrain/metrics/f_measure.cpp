#include "xtrain/metrics/f_measure.h"

#include "xtrain/base/error.h"
#include "xtrain/text/unicode.h"

namespace xtrain {

void FMeasureEvaluator::Args::check(Problems& problems) const {
  if (split_words(pos_token) != std::vector<std::string_view>{pos_token}) {
    problems.error("pos_token", fmt::format("pos_token must be one word, got '{}'", pos_token));
  }
}

FMeasureEvaluator::FMeasureEvaluator(const Args& args)
    : SentenceEvaluator(
          {.name = "fmeasure",
           .title = "F-measure",
           .counted = "matched label",
           .unit = "positive label",
           .higher_is_better = true},
          {.case_sensitive = true, .write_sentence_scores = args.write_sentence_scores}),
      positive_(to_composed(args.pos_token)) {}

// F1 is 2 TP / (2 TP + FP + FN): of the positive labels on both sides, those that are matched.
SentenceEvaluator::Fraction FMeasureEvaluator::compare(std::string_view hypothesis,
                                                       std::string_view reference) const {
  // An undertrained model may write anything, which counts as negative. A bad reference is an
  // error.
  if (split_words(reference).size() > 1) {
    throw InputError("fmeasure takes one label on each line, but a reference is '{}'", reference);
  }
  const size_t found = strip_spaces(hypothesis) == positive_ ? 1 : 0;
  const size_t wanted = strip_spaces(reference) == positive_ ? 1 : 0;
  return {2 * found * wanted, found + wanted};
}

}  // namespace xtrain
