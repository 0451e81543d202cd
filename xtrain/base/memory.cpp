#include "xtrain/base/memory.h"

#include <malloc.h>
#include <sys/resource.h>

#include <algorithm>
#include <fstream>
#include <limits>
#include <optional>
#include <string>

#include "xtrain/base/control_groups.h"
#include "xtrain/base/error.h"

namespace xtrain {
namespace {

// The number after `label` in one of the kernel's files.
std::optional<size_t> read_figure(const char* path, std::string_view label) {
  std::ifstream file(path);
  for (std::string word; file >> word && word != label;) {
  }
  size_t figure = 0;
  return file >> figure ? std::optional(figure) : std::nullopt;
}

}  // namespace

size_t available_memory() {
  size_t available = std::numeric_limits<size_t>::max();
  const auto cap = [&](size_t limit, size_t used) {
    available = std::min(available, limit - std::min(limit, used));
  };
  const auto own = [](std::string_view label) {
    return read_figure("/proc/self/status", label).value_or(0) * 1024;
  };
  if (const auto kilobytes = read_figure("/proc/meminfo", "MemAvailable:")) {
    cap(*kilobytes * 1024, 0);
  }
  if (const auto bytes = memory_limit()) cap(static_cast<size_t>(*bytes), own("RssAnon:"));
  rlimit limit{};
  if (getrlimit(RLIMIT_AS, &limit) == 0) cap(limit.rlim_cur, own("VmSize:"));
  if (getrlimit(RLIMIT_DATA, &limit) == 0) cap(limit.rlim_cur, own("VmData:"));
  return available;
}

void require_memory(double bytes, std::string_view what, size_t available,
                    std::string_view advice) {
  if (bytes <= static_cast<double>(available)) return;
  throw InputError(
      "{} would need at least {:.1f} GB of memory, over the limit of {:.1f} GB that is free; "
      "{}{}choose a smaller model",
      what, bytes / 1e9, static_cast<double>(available) / 1e9, advice,
      advice.empty() ? "" : ", or ");
}

void keep_freed_memory() {
  mallopt(M_MMAP_MAX, 0);
  mallopt(M_TRIM_THRESHOLD, std::numeric_limits<int>::max());
}

}  // namespace xtrain
