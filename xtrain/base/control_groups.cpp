#include "xtrain/base/control_groups.h"

#include <algorithm>
#include <fstream>
#include <string>

namespace xtrain {
namespace {

// No limit is "max" in version 2, and -1 in version 1.
std::optional<double> quota_of_group(const Path& folder) {
  double time = 0;
  double period = 0;
  if (!(std::ifstream(folder / "cpu.max") >> time >> period)) {
    std::ifstream(folder / "cpu.cfs_quota_us") >> time;
    std::ifstream(folder / "cpu.cfs_period_us") >> period;
  }
  return time > 0 && period > 0 ? std::optional(time / period) : std::nullopt;
}

std::optional<double> memory_of_group(const Path& folder) {
  for (const char* name : {"memory.max", "memory.limit_in_bytes"}) {
    if (double bytes = 0; std::ifstream(folder / name) >> bytes) return bytes;
  }
  return std::nullopt;
}

std::optional<double> least_limit(const Path& membership, const Path& mount,
                                  std::optional<double> (*limit_of)(const Path& folder)) {
  std::optional<double> least;
  std::ifstream file(membership);
  // A line is "number:controllers:path". Any group above the process's own may hold the limit.
  for (std::string line; std::getline(file, line);) {
    const std::string rest = line.substr(line.find(':') + 1);
    const std::string controllers = rest.substr(0, rest.find(':'));
    for (Path group = rest.substr(rest.find(':') + 1);; group = group.parent_path()) {
      if (const auto limit = limit_of(mount / controllers / group.relative_path())) {
        least = std::min(*limit, least.value_or(*limit));
      }
      if (!group.has_relative_path()) break;
    }
  }
  return least;
}

}  // namespace

std::optional<double> cpu_quota(const Path& membership, const Path& mount) {
  return least_limit(membership, mount, quota_of_group);
}

std::optional<double> memory_limit(const Path& membership, const Path& mount) {
  return least_limit(membership, mount, memory_of_group);
}

}  // namespace xtrain
