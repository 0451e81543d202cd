#pragma once

#include <span>
#include <string>
#include <vector>
#include "xtrain/base/error.h"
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

  // For comparing systems. There is no fallback, since only the metric can find a file's sentences.
  // The result may not refer to the documents.
  virtual Measurement measure_documents(const Document& output, const Document& reference) const {
    throw InputError("'{}' cannot compare systems: it does not say what each sentence counts for",
                     evaluate_documents(output, reference).metric);
  }

  // What it compares, so that a model is not credited with what it was given.
  struct Subject {
    std::vector<std::string> columns{};
    bool division = false;  // Of the text into sentences, tokens or words.
  };
  // `columns` names those of the reference.
  virtual Subject subject(const Document& /*reference*/,
                          std::span<const std::string> /*columns*/) const {
    return {};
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
