#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "xtrain/config/component.h"
#include "xtrain/metrics/measurement.h"
#include "xtrain/metrics/score.h"
#include "xtrain/text/line_source.h"

namespace xtrain {

// All the lines of a file.
struct Document {
  Path file;
  std::span<const std::string> lines;

  LineSource source() const { return {file, lines}; }
};

// A metric. Most compare each line of an output with its references, and need only evaluate().
// Those of annotation compare whole files, and derive from DocumentEvaluator.
class Evaluator : public Component {
 public:
  static constexpr std::string_view kind = "evaluator";

  // `references[i]` holds every reference of `hypotheses[i]`: at least one.
  virtual Score evaluate(std::span<const std::string> hypotheses,
                         std::span<const std::vector<std::string>> references) const = 0;

  // For callers that have the lines which were translated. Few metrics look at them.
  virtual Score evaluate_with_sources(std::span<const std::string> /*sources*/,
                                      std::span<const std::string> hypotheses,
                                      std::span<const std::vector<std::string>> references) const {
    return evaluate(hypotheses, references);
  }

  // For comparing systems. `sources` may be empty. By default each sample is evaluated anew, which
  // a SummingEvaluator avoids.
  virtual Measurement measure(std::span<const std::string> sources,
                              std::span<const std::string> hypotheses,
                              std::span<const std::vector<std::string>> references) const;

  // Whether its examples span several lines, so that it is to be given whole files.
  virtual bool compares_documents() const { return false; }
  // evaluate() and measure() for whole files, which by default match line for line.
  virtual Score evaluate_documents(const Document& output, const Document& reference) const;
  virtual Measurement measure_documents(const Document& output, const Document& reference) const;

  // What the metric compares, so that a model is not credited with what it was given as input.
  struct Subject {
    std::vector<std::string> columns{};
    bool division = false;  // Whether it scores segmentation into sentences, tokens or words.
  };
  // `columns` names the columns of the reference.
  virtual Subject subject(const Document& /*reference*/,
                          std::span<const std::string> /*columns*/) const {
    return {};
  }
};

void register_metrics(Registry& registry);

}  // namespace xtrain
