#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "xtrain/reports/reporter.h"

namespace xtrain {

struct ReportFolder {
  OutputFile report_path{"{EXP_DIR}/reports/{EXP}"};

  Path operator/(std::string_view name) const { return report_path.path / name; }
};

inline constexpr std::tuple kReportFolderRows{
    arg("report_path", &ReportFolder::report_path, "The folder for the report.")
        .shared_by("report_name")
        .may_change()};

// The sentences' references. Throws, naming the reporter, if a sentence has none.
std::vector<std::string> references_in(std::span<const ReportedSentence> sentences,
                                       std::string_view reporter);

// "12.5%", or "-" if the total is 0.
std::string format_share(int64_t count, int64_t total);

}  // namespace xtrain
