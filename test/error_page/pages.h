#pragma once

#include <regex>

#include "test/metrics/scoring.h"
#include "test/support/scratch.h"
#include "xtrain/base/strings.h"
#include "xtrain/reports/error_page/error_page.h"

namespace xtrain::test {

inline std::string errors_by(const std::vector<std::string>& metrics, std::string_view output,
                             std::string_view reference) {
  const auto lines_of = [](std::string_view text) {
    const std::vector<std::string_view> parts = split(text, '\n');
    return std::vector<std::string>(parts.begin(), parts.end());
  };
  std::vector<std::shared_ptr<Evaluator>> built;
  for (const std::string& metric : metrics) built.push_back(scoring::build_evaluator(metric));
  return error_page({"in/<out>", lines_of(output)}, {"<ref>", lines_of(reference)}, built,
                    "first <score>\nsecond score\n");
}

// The first group of each match.
inline std::vector<std::string> all_in(const std::string& page, const std::string& pattern) {
  const std::regex wanted(pattern);
  return {std::sregex_token_iterator(page.begin(), page.end(), wanted, 1), {}};
}

// The rows below the heading that begins with `title`, with a space between their cells.
inline std::vector<std::string> table_in(const std::string& page, const std::string& title) {
  const size_t begin = page.find("<tr><th>" + title + "</th>");
  if (begin == std::string::npos) return {};
  std::vector<std::string> rows =
      all_in(page.substr(begin, page.find("</table>", begin) - begin), "\n<tr>(.*)</tr>");
  for (std::string& row : rows)
    row = std::string(trim(std::regex_replace(row, std::regex("(<[^>]*>)+"), " ")));
  return rows;
}

// "class text" for each thing that is marked in a drawing.
inline std::vector<std::string> faults_in(const std::string& page) {
  std::vector<std::string> faults = all_in(page, "class=\"\\w+ wrong-(.*)</title>");
  for (std::string& fault : faults)
    fault = std::regex_replace(fault, std::regex("\".*<title>"), " ");
  return faults;
}

inline std::vector<int> word_places(const std::string& page) {
  std::vector<int> places;
  for (const std::string& x : all_in(page, "class=\"word\" x=\"(\\d+)\""))
    places.push_back(std::stoi(x));
  return places;
}

}  // namespace xtrain::test
