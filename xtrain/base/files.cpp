#include "xtrain/base/files.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <map>
#include <mutex>
#include <system_error>
#include <vector>

#include "xtrain/base/error.h"
#include "xtrain/base/outside_failure.h"
#include "xtrain/base/pack.h"
#include "xtrain/base/strings.h"

namespace xtrain {
namespace {

[[noreturn]] void fail_to_write(const Path& path) {
  throw OutsideFailure("cannot write {}: {}", path.string(), system_error_text());
}

Path folder_of(const Path& path) { return path.has_parent_path() ? path.parent_path() : "."; }

bool is_input_there(const Path& path) {
  std::error_code ignored;
  return (exists(path, ignored) && !is_directory(path, ignored)) ||
         exists(with_suffix(path, ".gz"), ignored);
}

void for_each_block(const File& file, const std::function<void(std::string_view)>& use) {
  std::vector<char> block(size_t{1} << 16);
  while (const size_t size = file.read_some(block.data(), block.size())) use({block.data(), size});
}

File copy_to_temporary_file(const Path& pipe) {
  std::string name = std::filesystem::temp_directory_path() / "xtrain-XXXXXX";
  File copy(mkostemp(name.data(), O_CLOEXEC), name);
  if (copy.descriptor() < 0) fail_to_write(name);
  unlink(name.c_str());
  for_each_block(File::open_for_reading(pipe), [&](std::string_view block) { copy.write(block); });
  return copy;
}

// The temporary name under which save_file() writes, chosen so that no user's file has it.
Path aside_path(const Path& path) {
  return path.parent_path() / ("." + path.filename().string() + ".xtrain-part");
}

// The descriptor behind a name such as /dev/stdout. Opening that name would start at the beginning
// of a file that the shell appends to.
std::optional<int> descriptor_named(const Path& path) {
  const Path name = normal_form(path);
  if (name == "/dev/stdout") return STDOUT_FILENO;
  if (name == "/dev/stderr") return STDERR_FILENO;
  const bool is_numbered = real_path(name.parent_path()) == real_path("/proc/self/fd");
  return is_numbered ? parse_number<int>(name.filename().string()) : std::nullopt;
}

}  // namespace

std::string system_error_text() { return std::generic_category().message(errno); }

File File::open_for_reading(const Path& path) {
  if (const std::optional<Path> pack = pack_around(path)) return open_packed(*pack, path);
  File file(open(path.c_str(), O_RDONLY | O_CLOEXEC), path);
  if (file.descriptor() < 0) {
    throw InputError("cannot read {}: {}", path.string(), system_error_text());
  }
  return file;
}

File File::open_for_writing(const Path& path, int flags) {
  make_folder(folder_of(path));
  const std::optional<int> shared = descriptor_named(path);
  File file(shared ? fcntl(*shared, F_DUPFD_CLOEXEC, 0)
                   : open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC | flags, 0666),
            path);
  if (file.descriptor() < 0) fail_to_write(path);
  return file;
}

File& File::operator=(File&& other) noexcept {
  std::swap(descriptor_, other.descriptor_);
  std::swap(name_, other.name_);
  return *this;
}

File::~File() {
  if (descriptor_ >= 0) close(descriptor_);
}

size_t File::size() const {
  struct stat status{};
  if (fstat(descriptor_, &status) != 0) throw Error("{}: {}", name_.string(), system_error_text());
  return status.st_size;
}

size_t File::read_some(char* buffer, size_t capacity) const {
  while (true) {
    const ssize_t size = read(descriptor_, buffer, capacity);
    if (size >= 0) return size;
    if (errno != EINTR) throw InputError("cannot read {}: {}", name_.string(), system_error_text());
  }
}

void File::write(std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t size = ::write(descriptor_, bytes.data(), bytes.size());
    if (size < 0 && errno != EINTR) fail_to_write(name_);
    if (size > 0) bytes.remove_prefix(size);
  }
}

void File::truncate(size_t size) const {
  if (ftruncate(descriptor_, static_cast<off_t>(size)) != 0) fail_to_write(name_);
}

void File::sync() const {
  if (fsync(descriptor_) != 0 && errno != EINVAL) fail_to_write(name_);
}

MappedFile::MappedFile(const Path& path) {
  const File file = File::open_for_reading(path);
  size_ = file.size();
  if (size_ == 0) return;
  data_ = mmap(nullptr, size_, PROT_READ, MAP_SHARED, file.descriptor(), 0);
  if (data_ == MAP_FAILED) throw Error("cannot map {}: {}", path.string(), system_error_text());
}

MappedFile::~MappedFile() {
  if (data_ != nullptr) munmap(data_, size_);
}

void MappedFile::release_pages() const {
  if (data_ != nullptr) madvise(data_, size_, MADV_DONTNEED);
}

TemporaryFolder::TemporaryFolder() {
  std::string name = std::filesystem::temp_directory_path() / "xtrain-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) {
    throw OutsideFailure("cannot create the folder {}: {}", name, system_error_text());
  }
  path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

File standard_input() { return {fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0), "<standard input>"}; }

File standard_output() { return {fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0), "<standard output>"}; }

std::optional<std::string> columns_named_in(const Path& path) {
  // A column's name may hold a slash or a "#", and so may the file's.
  const std::string& name = path.native();
  if (name.find('#') == std::string::npos || is_input_there(path)) return std::nullopt;
  for (size_t mark = name.find('#'); mark != std::string::npos; mark = name.find('#', mark + 1)) {
    if (is_input_there(name.substr(0, mark))) return name.substr(mark + 1);
  }
  return std::nullopt;
}

Path file_behind(const Path& path) {
  Path file = path;
  if (const std::optional<std::string> columns = columns_named_in(path))
    file = path.native().substr(0, path.native().size() - columns->size() - 1);
  std::error_code ignored;
  const Path packed = with_suffix(file, ".gz");
  return !exists(file, ignored) && exists(packed, ignored) ? packed : file;
}

File open_input(const Path& name) {
  std::error_code ignored;
  const Path path = file_behind(name);
  if (!std::filesystem::is_fifo(path, ignored)) return File::open_for_reading(path);
  static std::mutex mutex;
  static std::map<Path, File> copies;
  const std::scoped_lock lock(mutex);
  if (!copies.contains(path)) copies.emplace(path, copy_to_temporary_file(path));
  // Opening it anew, unlike dup(2), gives each reader a position of its own.
  const std::string copy = fmt::format("/proc/self/fd/{}", copies.at(path).descriptor());
  return {open(copy.c_str(), O_RDONLY | O_CLOEXEC), path};
}

std::string read_file(const Path& path) {
  std::string bytes;
  for_each_block(open_input(path), [&](std::string_view block) { bytes += block; });
  return bytes;
}

bool is_stream(const Path& path) {
  std::error_code ignored;
  return std::filesystem::is_other(path, ignored) || descriptor_named(path);
}

void save_file(const Path& path, const std::function<void(const File&)>& write) {
  std::error_code ignored;
  if (is_stream(path)) return write(File::open_for_writing(path, 0));

  // Renaming over a link would replace the link instead of the file that it names.
  const bool is_link = std::filesystem::is_symlink(path, ignored);
  const Path target = is_link ? std::filesystem::weakly_canonical(path) : path;
  const Path aside = aside_path(target);
  try {
    const File file = File::open_for_writing(aside, O_TRUNC | O_NOFOLLOW);
    if (struct stat old{}; stat(target.c_str(), &old) == 0) {
      // Some file systems have no permissions, so a failure is no error.
      fchmod(file.descriptor(), (old.st_mode & ACCESSPERMS) | S_IRUSR | S_IWUSR);
    }
    write(file);
    file.sync();
    if (rename(aside.c_str(), target.c_str()) != 0) fail_to_write(path);
  } catch (...) {
    unlink(aside.c_str());
    throw;
  }
  File::open_for_reading(folder_of(target)).sync();
}

void save_file(const Path& path, std::string_view bytes) {
  save_file(path, [&](const File& file) { file.write(bytes); });
}

void expect_writable(const Path& path) {
  std::error_code ignored;
  if (is_stream(path)) return;
  if (std::filesystem::is_directory(path, ignored)) {
    throw InputError("cannot write {}: it is a folder", path.string());
  }
  const Path aside = aside_path(path);
  File::open_for_writing(aside, O_NOFOLLOW);
  unlink(aside.c_str());
}

std::vector<Path> files_in(const Path& folder) {
  std::error_code missing;
  std::vector<Path> files(std::filesystem::directory_iterator(folder, missing), {});
  std::erase(files, folder / kNotesFolder);
  std::ranges::sort(files);
  return files;
}

Path normal_form(const Path& path) {
  const Path normal = std::filesystem::absolute(path.empty() ? "." : path).lexically_normal();
  return normal.has_filename() ? normal : normal.parent_path();
}

Path real_path(const Path& path) {
  std::error_code unknown;
  const Path real = weakly_canonical(std::filesystem::absolute(path.empty() ? "." : path), unknown);
  return normal_form(unknown ? path : real);
}

bool is_within(const Path& path, const Path& folder) {
  return std::ranges::mismatch(folder, path).in1 == folder.end();
}

Path mirrored_path(const Path& scratch, const Path& path) {
  const Path normal = normal_form(path);
  return is_within(normal, normal_form(scratch)) ? path : scratch / normal.relative_path();
}

void make_folder(const Path& folder) {
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error) {
    throw OutsideFailure("cannot create the folder {}: {}", folder.string(), error.message());
  }
}

}  // namespace xtrain
