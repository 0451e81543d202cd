#include "xtrain/base/unnamed_file.h"

#include <fcntl.h>
#include <sys/mman.h>

#include "xtrain/base/outside_failure.h"

namespace xtrain {

File unnamed_file(const std::string& purpose) {
  std::error_code missing;
  const Path folder = std::filesystem::temp_directory_path(missing);
  int descriptor = open(folder.c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, 0600);
  if (descriptor < 0) descriptor = memfd_create("xtrain", MFD_CLOEXEC);
  if (descriptor < 0) throw OutsideFailure("cannot create {}: {}", purpose, system_error_text());
  return {descriptor, purpose};
}

Path path_of_descriptor(const File& file) {
  return fmt::format("/proc/self/fd/{}", file.descriptor());
}

}  // namespace xtrain
