#pragma once

#include <span>
#include <string>
#include <vector>
#include "xtrain/base/files.h"
#include "xtrain/metrics/evaluator.h"
#include "xtrain/text/line_source.h"

namespace xtrain {

// All the lines of a file.
struct Document {
  Path file;
  std::span<const std::string> lines;

  LineSource source() const { return {file, lines}; }
};

// Scores a file whose examples span several lines, and so need not match its reference line for
// line. A fault in either is an InputError with its file and line.
class DocumentEvaluator : public Evaluator {
 public:
  virtual Score evaluate_documents(const Document& output, const Document& reference) const = 0;

  // Takes the lines of the two files.
  Score evaluate(std::span<const std::string> hypotheses,
                 std::span<const std::vector<std::string>> references) const final {
    std::vector<std::string> reference;
    for (const std::vector<std::string>& own : references) reference.push_back(own.at(0));
    return evaluate_documents({"output", hypotheses}, {"reference", reference});
  }
};

}  // namespace xtrain
