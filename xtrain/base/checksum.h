#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "xtrain/base/files.h"

struct XXH3_state_s;

namespace xtrain {

// 64-bit XXH3 of bytes given in any number of parts. It finds damage and change, not forgery.
class Checksum {
 public:
  Checksum();

  Checksum& add(std::string_view bytes);
  Checksum& add_content(const File& file);
  uint64_t value() const;
  std::string hex() const;

 private:
  std::unique_ptr<XXH3_state_s, void (*)(XXH3_state_s*)> state_;
};

// The checksum of a file or a named pipe, in hex.
std::string checksum_of_file(const Path& path);

}  // namespace xtrain
