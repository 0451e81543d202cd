#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "xtrain/base/files.h"

struct zip;

// Zip files that hold plain files and no folders.
namespace xtrain {

// Whether a name has no folder, no control character and no leading dot.
bool is_flat_name(std::string_view name);

// The file may come from anyone. Opening it throws an InputError if it is damaged, holds anything
// but plain files with flat names, or would unpack to far more than its own size.
class ZipReader {
 public:
  // Only a pack has no folders. A workbook's XML shrinks far more than a model's files do.
  enum class Kind : uint8_t { pack, workbook, checkpoint };
  explicit ZipReader(Path path, Kind kind = Kind::pack);

  bool holds(const std::string& name) const { return entries_.contains(name); }
  std::vector<std::string> names() const;
  uint64_t size_of(const std::string& name) const { return entries_.at(name).size; }
  // Gives `use` the content in blocks. Damage may be found only after the last one.
  void read(const std::string& name, const std::function<void(std::string_view)>& use) const;

 private:
  struct Entry {
    uint64_t index;
    uint64_t size;
  };

  Path path_;
  std::unique_ptr<zip, void (*)(zip*)> archive_;
  std::map<std::string, Entry> entries_;
};

struct ZipMember {
  std::string name;
  std::string_view bytes;
};

// Equal members give equal bytes: nothing is compressed, and dates and permissions are fixed.
void write_zip(const File& output, std::span<const ZipMember> members);

}  // namespace xtrain
