#include "xtrain/reports/run_page/run_page.h"

#include "xtrain/base/outputs.h"
#include "xtrain/base/strings.h"
#include "xtrain/reports/page.h"
#include "xtrain/reports/run_page/sections.h"
#include "xtrain/text/line_writer.h"

namespace xtrain {

size_t write_run_page(std::span<const Path> paths, const Path& page_file, const Registry& registry,
                      bool overwrite) {
  const RunSet set = read_run_set(paths);
  std::vector<Path> inputs;
  for (const StoredRun& run : set.runs)
    inputs.insert(inputs.end(), run.files.begin(), run.files.end());
  const OutputScope scope({inputs, overwrite});
  const size_t count = set.runs.size();
  PageData page{{"title", count == 1 ? set.runs[0].label : count_of(count, "run")},
                {"scores", scores_section(set)},
                {"curves", curves_section(set)},
                {"differences", differences_section(set, registry)},
                {"samples", samples_section(set)},
                {"configs", configs_section(set)}};
  save_output(page_file, render_template("run_page.html", std::move(page)));
  return count;
}

}  // namespace xtrain
