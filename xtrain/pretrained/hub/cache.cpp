#include "xtrain/pretrained/hub/cache.h"

#include <fcntl.h>
#include <sys/file.h>

#include <cerrno>
#include <chrono>
#include <random>
#include <thread>

#include "xtrain/base/log.h"
#include "xtrain/base/outside_failure.h"
#include "xtrain/base/signals.h"
#include "xtrain/base/strings.h"

namespace xtrain::hub {
namespace {

bool is_lower_hex(std::string_view text) {
  return text.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

bool is_present(const Path& path) {
  std::error_code ignored;
  return is_regular_file(path, ignored);
}

std::string content_of_ref(const Path& ref) {
  return is_present(ref) ? std::string(trim(read_file(ref))) : "";
}

// Waits for a file lock. Returns false on a file system that has no locks.
bool wait_for_lock(const File& file) {
  for (int tries = 1; flock(file.descriptor(), LOCK_EX | LOCK_NB) != 0; ++tries) {
    if (errno != EWOULDBLOCK) return false;
    if (tries == 100) log::info("Waiting for the process that holds {}", file.name().string());
    stop_if_requested();
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  }
  return true;
}

// Runs `write` and ignores its failure, for cache entries that only save a later request.
void write_if_possible(const std::function<void()>& write) {
  try {
    write();
  } catch (const OutsideFailure&) {
    return;
  }
}

}  // namespace

bool is_commit(std::string_view text) { return text.size() == 40 && is_lower_hex(text); }

bool is_sha256(std::string_view text) { return text.size() == 64 && is_lower_hex(text); }

Cache::Cache(const Path& root, std::string_view model)
    : folder_(root / ("models--" + replace_all(model, "/", "--"))),
      locks_(root / ".locks" / folder_.filename()) {}

std::optional<std::string> Cache::commit_of(const std::string& revision) const {
  std::string commit = is_commit(revision) ? revision : content_of_ref(folder_ / "refs" / revision);
  if (!is_commit(commit) || files_in(folder_ / "snapshots" / commit).empty()) return std::nullopt;
  return commit;
}

void Cache::note_commit(const std::string& revision, const std::string& commit) const {
  if (revision == commit) return;
  const Path ref = folder_ / "refs" / revision;
  write_if_possible([&] {
    save_alone(
        ref, "refs", [&] { return content_of_ref(ref) == commit; },
        [&](const File& out) { out.write(commit); });
  });
}

std::optional<Path> Cache::file(const std::string& commit, const std::string& name) const {
  const Path path = folder_ / "snapshots" / commit / name;
  return is_present(path) ? std::optional(path) : std::nullopt;
}

bool Cache::is_absent(const std::string& commit, const std::string& name) const {
  return is_present(folder_ / ".no_exist" / commit / name);
}

void Cache::note_absent(const std::string& commit, const std::string& name) const {
  write_if_possible([&] { File::open_for_writing(folder_ / ".no_exist" / commit / name, 0); });
}

void Cache::add_blob(const std::string& etag, const Writer& write) const {
  const Path blob = folder_ / "blobs" / etag;
  save_alone(blob, etag, [&] { return is_present(blob); }, write);
}

Path Cache::link(const std::string& commit, const std::string& name,
                 const std::string& etag) const {
  const Path blob = folder_ / "blobs" / etag;
  const Path link = folder_ / "snapshots" / commit / name;
  const Path target = blob.lexically_relative(link.parent_path());
  std::error_code error;
  create_directories(link.parent_path(), error);
  const Path earlier = read_symlink(link, error);
  if (!error && earlier != target) remove(link, error);
  create_symlink(target, link, error);
  return is_present(link) ? link : blob;
}

// Saves a file under a lock, since two processes in save_file() would use the same temporary name.
void Cache::save_alone(const Path& path, const std::string& lock,
                       const std::function<bool()>& is_done, const Writer& write) const {
  if (is_done()) return;
  const File guard = File::open_for_writing(locks_ / (lock + ".lock"), 0);
  if (wait_for_lock(guard)) {
    if (!is_done()) save_file(path, write);
    return;
  }
  const Path own = with_suffix(path, fmt::format(".{:08x}", std::random_device()()));
  save_file(own, write);
  if (std::rename(own.c_str(), path.c_str()) != 0) {
    throw OutsideFailure("cannot write {}: {}", path.string(), system_error_text());
  }
}

}  // namespace xtrain::hub
