#pragma once

#include <gmock/gmock.h>

#include <functional>
#include <string>
#include <string_view>

#include "xtrain/base/error.h"
#include "xtrain/base/files.h"

namespace xtrain::test {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

// A temporary folder. Its name has a space, an accent and shell characters, as users' folders do.
class Scratch {
 public:
  Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  const Path& path() const { return path_; }
  Path operator/(std::string_view name) const { return path_ / name; }
  Path write(std::string_view name, std::string_view bytes) const;
  std::string read(std::string_view name) const { return read_file(path_ / name); }

 private:
  Path path_;
};

// The message of the error that `work` throws.
template <class Kind = InputError>
std::string error_of(const std::function<void()>& work) {
  try {
    work();
  } catch (const Kind& error) {
    return error.what();
  }
  return "(nothing was thrown)";
}

// What `work` logs.
std::string log_of(const std::function<void()>& work);

std::string gzip(std::string_view bytes);
std::string repeat(std::string_view text, size_t times);
void flip_bit(const Path& file, size_t byte);

}  // namespace xtrain::test
