#pragma once

#include <utility>

#include "xtrain/reports/common.h"
#include "xtrain/reports/word_counts.h"

namespace xtrain {

class OOVStatisticsReporter final : public Reporter {
 public:
  struct Args {
    InputFile train_trg_file{};
    ReportFolder folder{};
  };

  static constexpr auto spec = component<Reporter>(
      "OOVStatisticsReporter",
      "Lists the unseen words that were recovered, missed and invented, in oov-statistics.txt.",
      arg("train_trg_file", &Args::train_trg_file, "The target side of the training corpus.")
          .required()
          .may_change(),
      include(&Args::folder, kReportFolderRows));

  explicit OOVStatisticsReporter(Args args) : args_(std::move(args)) {}

  bool needs_references() const override { return true; }
  void prepare() override;
  void report(std::span<const ReportedSentence> sentences) const override;

 private:
  Path report_file() const { return args_.folder / "oov-statistics.txt"; }
  const WordCounts& seen_words() const;

  Args args_;
  mutable std::optional<WordCounts> seen_words_;  // Read once, at first need.
};

}  // namespace xtrain
