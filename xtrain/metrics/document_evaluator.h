#pragma once

#include <span>
#include <string>
#include <vector>
#include "xtrain/base/error.h"
#include "xtrain/base/files.h"
#include "xtrain/metrics/evaluator.h"
#include "xtrain/text/line_source.h"

namespace xtrain {

// Scores a file whose examples span several lines, and so need not match its reference line for
// line. A fault in either is an InputError with its file and line.
class DocumentEvaluator : public Evaluator {
 public:
  bool compares_documents() const final { return true; }
  Score evaluate_documents(const Document& output, const Document& reference) const override = 0;

  // Throws unless overridden, since only the metric knows how to divide a file into sentences.
  Measurement measure_documents(const Document& output, const Document& reference) const override {
    throw InputError("'{}' cannot compare systems: it does not say what each sentence counts for",
                     evaluate_documents(output, reference).metric);
  }

  // These take the lines of the two files.
  Score evaluate(std::span<const std::string> hypotheses,
                 std::span<const std::vector<std::string>> references) const final {
    return evaluate_documents({"output", hypotheses}, {"reference", first_of_each(references)});
  }
  Measurement measure(std::span<const std::string> /*sources*/,
                      std::span<const std::string> hypotheses,
                      std::span<const std::vector<std::string>> references) const final {
    return measure_documents({"output", hypotheses}, {"reference", first_of_each(references)});
  }

 private:
  static std::vector<std::string> first_of_each(
      std::span<const std::vector<std::string>> references) {
    std::vector<std::string> lines;
    for (const std::vector<std::string>& own : references) lines.push_back(own.at(0));
    return lines;
  }
};

}  // namespace xtrain
