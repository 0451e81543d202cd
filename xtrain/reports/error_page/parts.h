#pragma once

#include <span>

#include "xtrain/metrics/judged_spans.h"
#include "xtrain/metrics/treebank.h"
#include "xtrain/reports/page.h"

namespace xtrain {

// The parts of error_page.html. Each has a `kind`, a `title`, a `note` on what it counts, `tables`,
// `confusions`, and the `worst` sentences.

// Of `settings`, the score plays no part.
PageData treebank_part(const Document& output, const Document& reference,
                       const TreebankEvaluator::Args& settings);
PageData phrase_part(std::span<const JudgedPair> pairs);
PageData entity_part(std::span<const JudgedPair> pairs);

}  // namespace xtrain
