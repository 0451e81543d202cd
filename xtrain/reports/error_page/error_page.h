#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "xtrain/metrics/evaluator.h"

namespace xtrain {

// Throws an InputError unless some metric is of dependency trees, bracketed trees or entities.
void expect_metric_with_page(std::span<const std::shared_ptr<Evaluator>> metrics);

// One self-contained HTML page on where an output differs from its reference. It has a part for
// each kind of annotation that the metrics score, under the lines of `scores`.
std::string error_page(const Document& output, const Document& reference,
                       std::span<const std::shared_ptr<Evaluator>> metrics,
                       std::string_view scores);

}  // namespace xtrain
