#pragma once

#include <cstddef>
#include <optional>
#include <tuple>
#include <utility>

#include "xtrain/metrics/summing_evaluator.h"

namespace xtrain {

// A metric that is a count over a total, both summed over the sentences. Each sentence is scored
// against its best reference. Where the total is 0 the score is NaN.
class SentenceEvaluator : public SummingEvaluator {
 public:
  struct Options {
    bool case_sensitive = false;
    std::optional<OutputFile> write_sentence_scores{};
  };

  static constexpr std::string_view kSentenceScoresHelp =
      "A YAML file for the list of each line's score, as a fraction.";

  static constexpr std::tuple kOptionRows{
      arg("case_sensitive", &Options::case_sensitive, "Tell upper from lower case."),
      arg("write_sentence_scores", &Options::write_sentence_scores, kSentenceScoresHelp)};

 protected:
  // "WER: 12.50% (25 edits / 200 words)"
  struct Metric {
    std::string_view name;
    std::string_view title;
    std::string_view counted;  // In the singular, as is `unit`.
    std::string_view unit;
    bool higher_is_better;
    bool shown_as_percentage = true;
    std::optional<LengthLimit> limit{};
  };

  struct Fraction {
    size_t count = 0;
    size_t total = 0;

    void operator+=(const Fraction& other) {
      count += other.count;
      total += other.total;
    }
  };

  SentenceEvaluator(Metric metric, Options options)
      : metric_(std::move(metric)), options_(std::move(options)) {}

 private:
  Measurement measure_lines(std::span<const std::string> hypotheses,
                            std::span<const std::vector<std::string>> references) const final;

  virtual Fraction compare(std::string_view hypothesis, std::string_view reference) const = 0;

  Fraction compare_with_best(const std::string& hypothesis,
                             std::span<const std::string> references) const;
  Score score_of_sum(const Fraction& sum) const;

  Metric metric_;
  Options options_;
};

}  // namespace xtrain
