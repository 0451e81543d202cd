#pragma once

#include <set>

#include "xtrain/config/registry.h"

namespace xtrain {

// Redirects every output of a file's experiments into a scratch folder, and with them the inputs
// that the experiments make for themselves and for each other.
class DryRun {
 public:
  DryRun(Path scratch, const Registry& registry)
      : scratch_(std::move(scratch)), registry_(registry) {}

  // Rewrites the paths in a resolved experiment. Call it in the order in which experiments run.
  void redirect(Node& config);
  // Where `path` has been redirected to, or else the path itself.
  Path place_of(const Path& path) const;

 private:
  void redirect_task(Node& config, const std::string& path, const NamedFiles& files);

  Path scratch_;
  const Registry& registry_;
  std::set<Path> moved_;
};

}  // namespace xtrain
