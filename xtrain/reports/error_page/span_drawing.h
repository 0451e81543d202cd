#pragma once

#include <string_view>

#include "xtrain/metrics/judged_spans.h"
#include "xtrain/reports/page.h"

namespace xtrain {

// For each span of `sentence`, the wrong span of `other` that differs from it only in its label, or
// null. No span is the rival of two.
std::vector<const JudgedSpan*> rivals_of(const JudgedSentence& sentence,
                                         const JudgedSentence& other);

// These mark what is wrong in `sentence`, and say what the other file has there.

// For phrases.svg. The spans must be in preorder.
PageData lay_out_phrases(const JudgedSentence& sentence, const JudgedSentence& other,
                         std::string_view other_name);
// For entities.html. The spans may nest and cross.
PageData lay_out_entities(const JudgedSentence& sentence, const JudgedSentence& other,
                          std::string_view other_name);

}  // namespace xtrain
