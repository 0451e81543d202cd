#include "xtrain/metrics/evaluator.h"

namespace xtrain {
namespace {

std::vector<std::vector<std::string>> sole_references(const Document& output,
                                                      const Document& reference) {
  expect_parallel(output.file, output.lines.size(), reference.file, reference.lines.size());
  std::vector<std::vector<std::string>> references;
  for (const std::string& line : reference.lines) references.push_back({line});
  return references;
}

}  // namespace

Measurement Evaluator::measure(std::span<const std::string> sources,
                               std::span<const std::string> hypotheses,
                               std::span<const std::vector<std::string>> references) const {
  const auto score_of = [this](const auto& given, const auto& found, const auto& wanted) {
    return given.empty() ? evaluate(found, wanted) : evaluate_with_sources(given, found, wanted);
  };
  return {.score = score_of(sources, hypotheses, references),
          .sentences = hypotheses.size(),
          .value_of = [=](SentenceSample sample) {
            const Score score = score_of(lines_in(sample, sources), lines_in(sample, hypotheses),
                                         lines_in(sample, references));
            return score.value;
          }};
}

Score Evaluator::evaluate_documents(const Document& output, const Document& reference) const {
  return evaluate(output.lines, sole_references(output, reference));
}

Measurement Evaluator::measure_documents(const Document& output, const Document& reference) const {
  // The measurement refers to the references, so it must keep them.
  const auto references = std::make_shared<const std::vector<std::vector<std::string>>>(
      sole_references(output, reference));
  Measurement measurement = measure({}, output.lines, *references);
  measurement.value_of = [references, value_of = measurement.value_of](SentenceSample sample) {
    return value_of(sample);
  };
  return measurement;
}

}  // namespace xtrain
