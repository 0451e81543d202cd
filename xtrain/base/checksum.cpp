#include "xtrain/base/checksum.h"

#include <fmt/format.h>
#include <xxhash.h>

#include <new>
#include <vector>

namespace xtrain {

Checksum::Checksum()
    : state_(XXH3_createState(), [](XXH3_state_t* state) { XXH3_freeState(state); }) {
  if (!state_) throw std::bad_alloc();
  XXH3_64bits_reset(state_.get());
}

Checksum& Checksum::add(std::string_view bytes) {
  XXH3_64bits_update(state_.get(), bytes.data(), bytes.size());
  return *this;
}

Checksum& Checksum::add_content(const File& file) {
  std::vector<char> block(size_t{1} << 18);
  while (const size_t size = file.read_some(block.data(), block.size())) add({block.data(), size});
  return *this;
}

uint64_t Checksum::value() const { return XXH3_64bits_digest(state_.get()); }

std::string Checksum::hex() const { return fmt::format("{:016x}", value()); }

std::string checksum_of_file(const Path& path) {
  return Checksum().add(columns_named_in(path).value_or("")).add_content(open_input(path)).hex();
}

}  // namespace xtrain
