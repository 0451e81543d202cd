#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "xtrain/base/files.h"
#include "xtrain/base/zip_file.h"

namespace xtrain::hub {

// The named tensors that torch.save() wrote to a file such as pytorch_model.bin, in the zip format
// or the one before PyTorch 1.6. It is read as data, and one that names any code but PyTorch's own
// for tensors is refused.
class TorchFile {
 public:
  // A tensor is a view of a storage, which it lies wholly within.
  struct Entry {
    std::string dtype;  // As safetensors names it.
    std::vector<int64_t> shape;
    std::vector<int64_t> strides;
    std::string storage;
    size_t first_byte;
    size_t byte_count;  // Up to the end of its last number.
  };

  // Throws an InputError that begins with `subject`.
  TorchFile(const Path& path, const std::string& subject);

  const std::map<std::string, Entry>& tensors() const { return tensors_; }
  // They need not be aligned, and last until the next call.
  std::string_view bytes_of(const Entry& entry) const;

 private:
  void read_zipped(const Path& path);
  void read_legacy(std::string_view bytes);
  size_t size_of_storage(const std::string& key) const;

  MappedFile file_;
  std::map<std::string, Entry> tensors_;
  std::map<std::string, std::string_view> legacy_storages_;
  std::optional<ZipReader> zip_;
  std::string zip_folder_;
  // The storage that was unpacked last. Many tensors may share one.
  mutable std::optional<std::string> unpacked_key_;
  mutable std::string unpacked_;
};

}  // namespace xtrain::hub
