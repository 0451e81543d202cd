#pragma once

#include <optional>

#include "xtrain/base/files.h"

namespace xtrain {

// How many CPUs' worth of time this process's control groups allow it, if they set a limit.
std::optional<double> cpu_quota(const Path& membership = "/proc/self/cgroup",
                                const Path& mount = "/sys/fs/cgroup");

// How many bytes of memory this process's control groups allow it, if they set a limit.
std::optional<double> memory_limit(const Path& membership = "/proc/self/cgroup",
                                   const Path& mount = "/sys/fs/cgroup");

}  // namespace xtrain
