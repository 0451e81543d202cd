#pragma once

#include <utility>

#include "xtrain/base/outputs.h"
#include "xtrain/reports/common.h"

namespace xtrain {

class ReferenceDiffReporter final : public Reporter {
 public:
  struct Args {
    int match_size = 3;
    bool alt_norm = false;
    ReportFolder folder{};
  };

  static constexpr auto spec = component<Reporter>(
      "ReferenceDiffReporter",
      "Marks the characters in which outputs and references differ, in charcut.html.",
      arg("match_size", &Args::match_size,
          "The fewest characters that count as a match; 1 or 2 suits Chinese and Japanese.")
          .at_least(1)
          .may_change(),
      arg("alt_norm", &Args::alt_norm,
          "Divide costs by twice the output's length, not by the sum of both lengths.")
          .may_change(),
      include(&Args::folder, kReportFolderRows));

  explicit ReferenceDiffReporter(Args args) : args_(std::move(args)) {}

  bool needs_references() const override { return true; }
  void prepare() override { prepare_output(page_file()); }
  void report(std::span<const ReportedSentence> sentences) const override;

 private:
  Path page_file() const { return args_.folder / "charcut.html"; }

  Args args_;
};

}  // namespace xtrain
