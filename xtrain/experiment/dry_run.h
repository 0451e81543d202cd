#pragma once

#include <set>

#include "xtrain/config/registry.h"

namespace xtrain {

// Moves all that the experiments of a file write under a scratch folder, along with the inputs that
// they make for themselves and for each other.
class DryRun {
 public:
  DryRun(Path scratch, const Registry& registry)
      : scratch_(std::move(scratch)), registry_(registry) {}

  // `config` is a resolved experiment. Call it in the order in which they run.
  void redirect(Node& config);
  // The path itself, unless it has been moved.
  Path place_of(const Path& path) const;

 private:
  void redirect_task(Node& config, const std::string& path, const NamedFiles& files);

  Path scratch_;
  const Registry& registry_;
  std::set<Path> moved_;
};

}  // namespace xtrain
