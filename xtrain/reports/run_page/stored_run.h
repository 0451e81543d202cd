#pragma once

#include <optional>
#include <string>
#include <vector>

#include "xtrain/base/files.h"
#include "xtrain/config/node.h"
#include "xtrain/reports/run_page/history.h"

namespace xtrain {

// The files of an `evaluate` task that has a hyp_file.
struct TaskFiles {
  std::string title;
  Path output;
  std::vector<Path> sources;
  std::vector<Path> references;
};

// What a run left behind.
struct StoredRun {
  std::optional<double> dev_score() const;

  Path model_file;
  std::string name;
  std::string label;  // Its name, or a path if another run has that name too.
  Node config;
  std::optional<StoredResults> results;
  History history;
  std::vector<TaskFiles> tasks;
  std::vector<std::string> notes;  // What could not be read.
  std::vector<Path> files;         // All that belong to it.
};

// Throws an InputError only if the model file itself is unreadable.
StoredRun read_stored_run(const Path& model_file);

}  // namespace xtrain
