#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace xtrain {

using Path = std::filesystem::path;

// The system's words for the last failed call.
std::string system_error_text();

// An open file that closes itself. Failures name the path and the system's error.
class File {
 public:
  // A file that cannot be read is an InputError.
  static File open_for_reading(const Path& path);
  // Creates the file and its folders. `flags` are those of open(2), such as O_TRUNC.
  static File open_for_writing(const Path& path, int flags);

  File(int descriptor, Path name) : descriptor_(descriptor), name_(std::move(name)) {}
  File(File&& other) noexcept
      : descriptor_(std::exchange(other.descriptor_, -1)), name_(std::move(other.name_)) {}
  File& operator=(File&& other) noexcept;
  ~File();

  int descriptor() const { return descriptor_; }
  const Path& name() const { return name_; }
  size_t size() const;

  // Returns the number of bytes read: 0 at the end, and on a pipe as soon as there are any.
  size_t read_some(char* buffer, size_t capacity) const;
  void write(std::string_view bytes) const;
  void truncate(size_t size) const;
  void sync() const;

 private:
  int descriptor_;
  Path name_;
};

// A whole file, mapped read-only.
class MappedFile {
 public:
  explicit MappedFile(const Path& path);
  MappedFile(const MappedFile&) = delete;
  MappedFile& operator=(const MappedFile&) = delete;
  ~MappedFile();

  std::string_view bytes() const { return {static_cast<const char*>(data_), size_}; }
  // Takes what has been read so far out of the process's resident memory. It stays readable.
  void release_pages() const;

 private:
  void* data_ = nullptr;
  size_t size_ = 0;
};

// A new folder, which is removed with all that it holds.
class TemporaryFolder {
 public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  const Path& path() const { return path_; }

 private:
  Path path_;
};

File standard_input();
File standard_output();

// The name of an input may end in "#" and some columns of a table, as in "news.tsv#fr". This gives
// what follows that "#", and nothing for a file that really has the whole name.
std::optional<std::string> columns_named_in(const Path& path);
// The file behind the name of an input. It has no "#" and columns, and if there is no such file but
// one with ".gz" added, it is that one.
Path file_behind(const Path& path);

// Opens a user's input. A named pipe can be read only once, so the first call copies it to a
// temporary file and every call reads that copy.
File open_input(const Path& name);

std::string read_file(const Path& path);

// Whether `path` is a device, a pipe or a descriptor such as /dev/stdout, where writing replaces
// nothing.
bool is_stream(const Path& path);

// Saves a file atomically, as everything in xtrain is saved: write a temporary file, sync, rename.
// Whatever happens, `path` holds either its old content or the whole new one, and keeps its
// permissions. Streams are written directly. Files that a user names go through replace_output().
void save_file(const Path& path, const std::function<void(const File&)>& write);
void save_file(const Path& path, std::string_view bytes);

// Fails now, rather than after training, if save_file() could not write there.
void expect_writable(const Path& path);

void make_folder(const Path& folder);

// The folder, beside an output, that holds the OutputNotes.
constexpr std::string_view kNotesFolder = ".xtrain";

// The files in a folder, sorted and without the notes; none if there is no such folder.
std::vector<Path> files_in(const Path& folder);

// Absolute, without dots or a final slash: equal for two spellings of a path that need not exist.
Path normal_form(const Path& path);

// Like normal_form(), with links followed.
Path real_path(const Path& path);
// Whether `path` is `folder` or lies in it. Both are in one of the two forms above.
bool is_within(const Path& path, const Path& folder);
// Where a path goes when the whole tree is laid out again under `scratch`.
Path mirrored_path(const Path& scratch, const Path& path);

// "a/b.mod" + ".data"
inline Path with_suffix(Path path, std::string_view suffix) { return path += suffix; }

template <class Range>
std::string_view bytes_of(const Range& items) {
  return {reinterpret_cast<const char*>(items.data()), items.size() * sizeof(*items.data())};
}

}  // namespace xtrain
