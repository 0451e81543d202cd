#include "xtrain/metrics/summing_evaluator.h"

#include <algorithm>
#include <memory>

#include "xtrain/metrics/writing.h"
#include "xtrain/text/unicode.h"

namespace xtrain {
namespace {

struct ComparedLines {
  std::vector<std::string> hypotheses;
  std::vector<std::vector<std::string>> references;

  void rewrite(std::string (*rewritten)(std::string_view)) {
    for (std::string& line : hypotheses) line = rewritten(line);
    for (std::vector<std::string>& own : references) {
      for (std::string& line : own) line = rewritten(line);
    }
  }
};

}  // namespace

Measurement SummingEvaluator::measure(std::span<const std::string> /*sources*/,
                                      std::span<const std::string> hypotheses,
                                      std::span<const std::vector<std::string>> references) const {
  check_references(hypotheses, references);
  const auto lines = std::make_shared<ComparedLines>(ComparedLines{
      {hypotheses.begin(), hypotheses.end()}, {references.begin(), references.end()}});
  lines->rewrite(to_composed);
  const bool spaced_out = needs_spaces() && Writing::of(lines->references).is_unsegmented;
  if (spaced_out) lines->rewrite(space_out);

  Measurement measurement = measure_lines(lines->hypotheses, lines->references);
  if (spaced_out) measurement.score.text += ", with unspaced text divided into letters";
  // Keep the lines alive, since the measurement may refer to them.
  measurement.value_of = [lines, value_of = std::move(measurement.value_of)](
                             SentenceSample sample) { return value_of(sample); };
  return measurement;
}

}  // namespace xtrain
