#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "xtrain/metrics/score.h"
#include "xtrain/store/run_files.h"

namespace xtrain {

struct Results {
  std::string name;
  std::vector<Score> scores;
  int64_t updates = 0;
  std::optional<double> dev_score{};  // The best deciding one; higher is better.
  int status = 0;                     // Of a run that failed, with its error.
  std::string failure{};
};

void save_results(const ModelFiles& files, const Results& results);
// The text of a results.json. Throws a DamagedFile, or an InputError if it is of a later version.
Results parse_results(std::string_view text, const Path& file);
// Nothing unless the experiment is done. A damaged file counts as none, with a warning.
std::optional<Results> read_results(const ModelFiles& files);

// "Experiment | Final Scores", one score to a row.
std::string format_table(std::span<const Results> experiments);

}  // namespace xtrain
