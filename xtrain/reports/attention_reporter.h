#pragma once

#include <utility>

#include "xtrain/reports/common.h"

namespace xtrain {

class AttentionReporter final : public Reporter {
 public:
  struct Args {
    std::optional<int> max_num_sents = 100;
    std::string report_name = "attention";
    ReportFolder folder{};

    void check(Problems& problems) const;
  };

  static constexpr auto spec = component<Reporter>(
      "AttentionReporter", "Draws what the model attended to, in a page of heat maps.",
      arg("max_num_sents", &Args::max_num_sents, "Draw the first so many sentences; null for all.")
          .at_least(1)
          .may_change(),
      arg("report_name", &Args::report_name, "Begins the file names of the page and its images.")
          .may_change(),
      include(&Args::folder, kReportFolderRows));

  explicit AttentionReporter(Args args) : args_(std::move(args)) {}

  size_t attention_wanted() const override;
  bool needs_references() const override { return false; }
  void prepare() override;
  void report(std::span<const ReportedSentence> sentences) const override;

 private:
  Path page_file() const { return args_.folder / (args_.report_name + ".html"); }
  Path image_file(size_t number) const;
  void remove_stale_images(std::span<const ReportedSentence> shown) const;

  Args args_;
};

}  // namespace xtrain
