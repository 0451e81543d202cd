#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "test/support/building.h"
#include "test/support/scratch.h"
#include "xtrain/base/strings.h"
#include "xtrain/reports/reporter.h"

namespace xtrain::test {

using ReportedSentences = std::vector<ReportedSentence>;

inline std::string yaml_path(const Path& path) {
  return "'" + replace_all(path.string(), "'", "''") + "'";
}

// `arguments` is YAML without its braces.
inline std::shared_ptr<Reporter> reporter(std::string_view tag, const Path& folder,
                                          std::string_view arguments = "") {
  static const Registry kRegistry = registry_of({register_reporters});
  return build<Reporter>(
      fmt::format("!{} {{report_path: {}, {}}}", tag, yaml_path(folder), arguments), kRegistry);
}

inline ReportedSentence translated(const std::string& output, const std::string& reference) {
  return {.source = "source", .output = output, .reference = reference};
}

// The lines under a heading of a text report, with runs of spaces squeezed.
inline std::vector<std::string> section_of(const std::string& report, const std::string& heading) {
  const size_t begin = report.find("# " + heading);
  if (begin == std::string::npos) return {"(no such heading)"};
  std::vector<std::string> lines;
  for (const std::string_view line : split(std::string_view(report).substr(begin), '\n')) {
    if (line.empty()) break;
    std::string squeezed(trim(line));
    while (squeezed.find("  ") != std::string::npos) squeezed = replace_all(squeezed, "  ", " ");
    lines.push_back(squeezed);
  }
  return {lines.begin() + 1, lines.end()};
}

}  // namespace xtrain::test
