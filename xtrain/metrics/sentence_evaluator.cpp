#include "xtrain/metrics/sentence_evaluator.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "xtrain/base/files.h"
#include "xtrain/base/strings.h"
#include "xtrain/text/line_writer.h"
#include "xtrain/text/unicode.h"

namespace xtrain {
namespace {

double share_or_nan(size_t count, size_t total) {
  return total > 0 ? static_cast<double>(count) / total : std::numeric_limits<double>::quiet_NaN();
}

void save_sentence_scores(const Path& path, std::span<const double> scores) {
  std::string yaml = scores.empty() ? "[]\n" : "";
  // Write no exponent: readers of YAML 1.1 take "1e-05" for text.
  for (const double score : scores) {
    yaml += std::isnan(score) ? "- .nan\n" : fmt::format("- {:.6f}\n", score);
  }
  save_output(path, yaml);
}

}  // namespace

Measurement SentenceEvaluator::measure_lines(
    std::span<const std::string> hypotheses,
    std::span<const std::vector<std::string>> references) const {
  if (metric_.limit) metric_.limit->check(hypotheses, references);
  std::vector<Fraction> fractions;
  std::vector<double> scores;
  for (size_t i = 0; i < hypotheses.size(); ++i) {
    const Fraction sentence = compare_with_best(hypotheses[i], references[i]);
    fractions.push_back(sentence);
    scores.push_back(share_or_nan(sentence.count, sentence.total));
  }
  if (options_.write_sentence_scores) {
    save_sentence_scores(options_.write_sentence_scores->path, scores);
  }
  return measure_sum(std::move(fractions), {},
                     [this](const Fraction& sum) { return score_of_sum(sum); });
}

Score SentenceEvaluator::score_of_sum(const Fraction& sum) const {
  const double value = share_or_nan(sum.count, sum.total);
  std::string shown = metric_.shown_as_percentage ? fmt::format("{:.2f}%", 100 * value)
                                                  : fmt::format("{:.4f}", value);
  if (std::isnan(value)) shown = "undefined";
  return {
      .metric = std::string(metric_.name),
      .value = value,
      .higher_is_better = metric_.higher_is_better,
      .text = fmt::format("{}: {} ({} / {})", metric_.title, shown,
                          count_of(sum.count, metric_.counted), count_of(sum.total, metric_.unit))};
}

SentenceEvaluator::Fraction SentenceEvaluator::compare_with_best(
    const std::string& hypothesis, std::span<const std::string> references) const {
  const auto fold = [&](const std::string& line) {
    return options_.case_sensitive ? line : to_lower(line);
  };
  const std::string folded = fold(hypothesis);
  std::vector<Fraction> fractions;
  for (const std::string& line : references) fractions.push_back(compare(folded, fold(line)));

  // Pick the best reference. Where the total is 0, a count of 0 is best and any other is worst.
  return std::ranges::min(fractions, {}, [&](const Fraction& fraction) {
    constexpr double kWorst = std::numeric_limits<double>::infinity();
    if (fraction.total == 0) return fraction.count > 0 ? kWorst : -kWorst;
    const double share = share_or_nan(fraction.count, fraction.total);
    return metric_.higher_is_better ? -share : share;
  });
}

}  // namespace xtrain
