#pragma once

#include <utility>

#include "xtrain/metrics/ngrams.h"
#include "xtrain/reports/common.h"
#include "xtrain/reports/word_counts.h"

namespace xtrain {

class CompareMtReporter final : public Reporter {
 public:
  struct Args {
    std::optional<InputFile> out2_file{};
    std::optional<InputFile> train_file{};
    std::optional<InputFile> train_counts{};
    double alpha = 1.0;
    int ngram = 4;
    int ngram_size = 50;
    int sent_size = 10;
    ReportFolder folder{};

    void check(Problems& problems) const;
  };

  static constexpr auto spec = component<Reporter>(
      "CompareMtReporter", "Analyses errors by word, n-gram and sentence, in compare-mt.txt.",
      arg("out2_file", &Args::out2_file, "Another system's output, to compare with.").may_change(),
      arg("train_file", &Args::train_file,
          "The target side of the training corpus, for word frequencies. Without it or "
          "train_counts, they are those of the reference.")
          .may_change(),
      arg("train_counts", &Args::train_counts,
          "Lines of a word and its training frequency, in place of train_file.")
          .may_change(),
      arg("alpha", &Args::alpha, "Added to n-gram counts; more favours frequent n-grams.")
          .at_least(0)
          .may_change(),
      arg("ngram", &Args::ngram, "The longest n-grams to list.")
          .at_least(1)
          .at_most(kMaxNgramOrder)
          .may_change(),
      arg("ngram_size", &Args::ngram_size, "How many n-grams each list has.")
          .at_least(1)
          .may_change(),
      arg("sent_size", &Args::sent_size, "How many sentences each list has.")
          .at_least(1)
          .may_change(),
      include(&Args::folder, kReportFolderRows));

  explicit CompareMtReporter(Args args) : args_(std::move(args)) {}

  bool needs_references() const override { return true; }
  void prepare() override;
  void report(std::span<const ReportedSentence> sentences) const override;

 private:
  Path report_file() const { return args_.folder / "compare-mt.txt"; }
  const std::optional<WordCounts>& training_counts() const;

  Args args_;
  mutable std::optional<WordCounts> training_counts_;  // Read once, at first need.
};

}  // namespace xtrain
