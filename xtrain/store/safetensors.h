#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "xtrain/base/error.h"
#include "xtrain/base/files.h"

namespace xtrain {

// A stored file is cut off or altered.
class DamagedFile : public InputError {
 public:
  using InputError::InputError;
};

// The parts of any safetensors file. They point into its bytes.
struct Safetensors {
  struct Entry {
    std::string dtype;
    std::vector<int64_t> shape;
    std::string_view bytes;  // Not necessarily aligned.
  };

  std::string_view header;
  std::string_view data;
  std::map<std::string, Entry> tensors;
  std::map<std::string, std::string> metadata;  // Values that are not strings are left out.
};

// Throws a DamagedFile whose message goes on from `subject`, as in "<subject> is cut off".
Safetensors parse_safetensors(std::string_view bytes, std::string_view subject);

struct TensorView {
  std::vector<int64_t> shape;
  std::span<const float> values;
};

// The content of a safetensors file of float32 tensors. It does not own the numbers.
struct TensorTable {
  std::map<std::string, TensorView> tensors;
  std::map<std::string, std::string> metadata;
};

// One of xtrain's uses of safetensors. A reader opens every version up to its own.
struct Format {
  std::string_view name;
  int version;
};

// Adds the format, its version and a checksum of everything to the metadata.
void save_tensors(const Path& path, Format format, TensorTable table);

// `bytes` must be 8-byte aligned and outlive the result. `name` is for messages.
TensorTable parse_tensors(std::string_view bytes, Format format, const std::string& name);

// A mapped and verified file.
class TensorFile {
 public:
  TensorFile(const Path& path, Format format)
      : file_(path), table_(parse_tensors(file_.bytes(), format, path.string())) {}

  const TensorTable& table() const { return table_; }

 private:
  MappedFile file_;
  TensorTable table_;
};

}  // namespace xtrain
