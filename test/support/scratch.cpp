#include "test/support/scratch.h"

#include <zlib.h>

#include <cstdlib>
#include <fstream>

namespace xtrain::test {

Scratch::Scratch() {
  std::string name = std::filesystem::temp_directory_path() / "xtrain é $x <'-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw Error("{}: {}", name, system_error_text());
  path_ = name;
}

Scratch::~Scratch() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

Path Scratch::write(std::string_view name, std::string_view bytes) const {
  Path file = path_ / name;
  make_folder(file.parent_path());
  std::ofstream(file, std::ios::binary) << bytes;
  return file;
}

std::string log_of(const std::function<void()>& work) {
  testing::internal::CaptureStderr();
  try {
    work();
  } catch (...) {
    testing::internal::GetCapturedStderr();
    throw;
  }
  return testing::internal::GetCapturedStderr();
}

std::string gzip(std::string_view bytes) {
  const Scratch scratch;
  gzFile file = gzopen((scratch / "file").c_str(), "wb");
  gzfwrite(bytes.data(), 1, bytes.size(), file);
  gzclose(file);
  return scratch.read("file");
}

std::string repeat(std::string_view text, size_t times) {
  std::string repeated;
  for (size_t i = 0; i < times; ++i) repeated += text;
  return repeated;
}

void flip_bit(const Path& file, size_t byte) {
  std::string bytes = read_file(file);
  bytes.at(byte) ^= 4;
  std::ofstream(file, std::ios::binary) << bytes;
}

}  // namespace xtrain::test
