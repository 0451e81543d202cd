#include "xtrain/store/run_files.h"

#include <sys/file.h>
#include <unistd.h>

#include <cerrno>

#include "xtrain/base/error.h"
#include "xtrain/base/log.h"
#include "xtrain/base/strings.h"

namespace xtrain {

RunLock::RunLock(const ModelFiles& files)
    : file_(File::open_for_writing(files.state() / "lock", 0)) {
  if (flock(file_.descriptor(), LOCK_EX | LOCK_NB) != 0) {
    if (errno == EWOULDBLOCK) {
      throw InputError(
          "another run (process {}) is using {}; wait for it, or choose another model_file",
          trim(read_file(file_.name())), files.config.string());
    }
    log::warn("cannot lock {}: {}; nothing keeps a second run out", file_.name().string(),
              system_error_text());
  }
  file_.truncate(0);
  file_.write(fmt::format("{}\n", getpid()));
}

}  // namespace xtrain
