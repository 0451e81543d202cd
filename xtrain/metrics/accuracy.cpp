#include "xtrain/metrics/accuracy.h"

#include "xtrain/text/unicode.h"

namespace xtrain {

SequenceAccuracyEvaluator::SequenceAccuracyEvaluator(const Args& args)
    : SentenceEvaluator({.name = "accuracy",
                         .title = "Sequence accuracy",
                         .counted = "equal line",
                         .unit = "line",
                         .higher_is_better = true},
                        args.options) {}

SentenceEvaluator::Fraction SequenceAccuracyEvaluator::compare(std::string_view hypothesis,
                                                               std::string_view reference) const {
  return {split_words(hypothesis) == split_words(reference) ? 1U : 0U, 1};
}

}  // namespace xtrain
