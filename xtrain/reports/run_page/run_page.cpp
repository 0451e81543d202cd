#include "xtrain/reports/run_page/run_page.h"

#include "xtrain/base/outputs.h"
#include "xtrain/base/strings.h"
#include "xtrain/reports/page.h"
#include "xtrain/reports/run_page/sections.h"
#include "xtrain/reports/run_page/style.h"
#include "xtrain/text/line_writer.h"

namespace xtrain {
namespace {

std::string titled_section(std::string_view title, std::string_view content) {
  return content.empty() ? ""
                         : fmt::format("<section>\n<h2>{}</h2>\n{}</section>\n", title, content);
}

}  // namespace

size_t write_run_page(std::span<const Path> paths, const Path& page_file, bool overwrite) {
  const RunSet set = read_run_set(paths);
  std::vector<Path> inputs;
  for (const StoredRun& run : set.runs)
    inputs.insert(inputs.end(), run.files.begin(), run.files.end());
  const OutputScope scope({inputs, overwrite});
  const std::string body =
      titled_section("Scores", scores_section(set) + notes_section(set)) +
      titled_section("Training <small>by update</small>", curves_section(set)) +
      titled_section("Differences", differences_section(set)) +
      titled_section("Outputs", samples_section(set)) +
      titled_section("Configs", configs_section(set));
  const size_t count = set.runs.size();
  save_output(page_file, html_page(count == 1 ? set.runs[0].label : count_of(count, "run"), body,
                                   kRunPageStyle));
  return count;
}

}  // namespace xtrain
