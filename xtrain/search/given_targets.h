#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "xtrain/base/files.h"

namespace xtrain {

// The outputs to score or to force: an n-best list, or one line for each source.
class GivenTargets {
 public:
  struct Target {
    std::string text;
    int64_t line;
  };

  explicit GivenTargets(Path file);

  const Path& file() const { return file_; }
  bool is_n_best() const { return is_n_best_; }
  // In file order. An n-best list may have none for a source.
  std::vector<Target> of_source(size_t index) const;
  void expect_source_count(const Path& sources, size_t count) const;

 private:
  Path file_;
  bool is_n_best_;
  std::multimap<size_t, Target> targets_;
};

}  // namespace xtrain
