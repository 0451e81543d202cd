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
  std::span<const uint16_t> bfloat16s{};  // In place of the values.

  bool is_bfloat16() const { return !bfloat16s.empty(); }
  size_t size() const { return values.size() + bfloat16s.size(); }
  std::string_view bytes() const { return is_bfloat16() ? bytes_of(bfloat16s) : bytes_of(values); }
  // A copy in float32.
  std::vector<float> widened() const;
};

// The content of one of xtrain's safetensors files. It does not own the numbers.
struct TensorTable {
  std::map<std::string, TensorView> tensors;
  std::map<std::string, std::string> metadata;
};

// One of xtrain's uses of safetensors. A reader opens every version up to its own.
struct Format {
  std::string_view name;
  int version;
};

// Saves a safetensors file that other programs are to read.
void save_safetensors(const Path& path, const TensorTable& table);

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
