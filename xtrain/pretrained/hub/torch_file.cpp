#include "xtrain/pretrained/hub/torch_file.h"

#include <algorithm>
#include <cstring>

#include "xtrain/pretrained/hub/pickle.h"
#include "xtrain/pretrained/hub/tokenizer_files.h"

namespace xtrain::hub {
namespace {

using PickledKind = Pickle::Value::Kind;

struct StorageType {
  std::string_view dtype;
  size_t bytes;
};

const std::map<std::string_view, StorageType>& storage_types() {
  static const std::map<std::string_view, StorageType> kTypes{
      {"FloatStorage", {"F32", 4}},  {"HalfStorage", {"F16", 2}}, {"BFloat16Storage", {"BF16", 2}},
      {"DoubleStorage", {"F64", 8}}, {"LongStorage", {"I64", 8}}, {"IntStorage", {"I32", 4}},
      {"ShortStorage", {"I16", 2}},  {"CharStorage", {"I8", 1}},  {"ByteStorage", {"U8", 1}},
      {"BoolStorage", {"BOOL", 1}}};
  return kTypes;
}

bool is_needed_for_weights(const Pickle::Value& global) {
  if (global.module == "torch") return storage_types().contains(global.text);
  if (global.module == "collections") return global.text == "OrderedDict";
  return global.module == "torch._utils" &&
         (global.text == "_rebuild_tensor" || global.text == "_rebuild_tensor_v2" ||
          global.text == "_rebuild_parameter");
}

// Finds the tensors in the pickle of a state dict.
class StateDict {
 public:
  explicit StateDict(std::string_view& bytes) : pickle_(bytes) {
    for (const Pickle::Value& value : pickle_.values()) {
      if (value.kind != PickledKind::global || is_needed_for_weights(value)) continue;
      throw Malformed("its pickle names {:?}, which is code and not weights. Nothing of it was run",
                      fmt::format("{:.60}.{:.60}", value.module, value.text));
    }
  }

  std::map<std::string, TorchFile::Entry> tensors() const {
    std::map<std::string, TorchFile::Entry> all;
    const std::vector<Pickle::Id>& entries = pickle_.root().entries;
    for (size_t i = 0; i + 1 < entries.size(); i += 2) {
      const Pickle::Value* value = &pickle_[entries[i + 1]];
      if (function_of(*value) == "_rebuild_parameter") value = &item(item(*value, 1), 0);
      if (function_of(*value).starts_with("_rebuild_tensor"))
        all[name(pickle_[entries[i]])] = tensor(item(*value, 1));
    }
    if (all.empty()) throw Malformed("it holds no named tensors");
    return all;
  }

  // The bytes of each storage's numbers, by its key.
  std::map<std::string, size_t> number_sizes() const {
    std::map<std::string, size_t> sizes;
    for (const Pickle::Value& value : pickle_.values()) {
      if (value.kind == PickledKind::reference)
        sizes[name(item(item(value, 0), 2))] = type_of(item(value, 0)).bytes;
    }
    return sizes;
  }

 private:
  [[noreturn]] static void fail() {
    throw Malformed("its pickle describes a tensor in a way that xtrain does not know");
  }

  const Pickle::Value& item(const Pickle::Value& value, size_t index) const {
    if (index >= value.items.size()) fail();
    return pickle_[value.items[index]];
  }

  std::string_view function_of(const Pickle::Value& value) const {
    return value.kind == PickledKind::call ? item(value, 0).text : "";
  }

  static std::string name(const Pickle::Value& value) {
    constexpr size_t kLongestName = 1024;
    if (value.kind != PickledKind::text || value.text.size() > kLongestName) fail();
    return std::string(value.text);
  }

  static int64_t count(const Pickle::Value& value) {
    if (value.kind != PickledKind::integer || value.integer < 0) fail();
    return value.integer;
  }

  std::vector<int64_t> counts(const Pickle::Value& list) const {
    constexpr size_t kMostDimensions = 8;
    if (list.kind != PickledKind::sequence || list.items.size() > kMostDimensions) fail();
    std::vector<int64_t> all;
    for (const Pickle::Id id : list.items) all.push_back(count(pickle_[id]));
    return all;
  }

  // `storage` is ("storage", type, key, device, size), and once had a view of another as a sixth.
  StorageType type_of(const Pickle::Value& storage) const {
    const auto found = storage_types().find(item(storage, 1).text);
    const bool is_view = storage.items.size() > 5 && item(storage, 5).kind != PickledKind::other;
    if (found == storage_types().end() || is_view) fail();
    return found->second;
  }

  // `arguments` begin with the storage, the offset, the shape and the strides.
  TorchFile::Entry tensor(const Pickle::Value& arguments) const {
    constexpr double kMostNumbers = 1e12;  // So few that nothing below can overflow.
    const Pickle::Value& storage = item(item(arguments, 0), 0);
    const StorageType type = type_of(storage);
    const int64_t offset = count(item(arguments, 1));
    std::vector<int64_t> shape = counts(item(arguments, 2));
    std::vector<int64_t> strides = counts(item(arguments, 3));
    if (shape.size() != strides.size()) fail();
    double span = 1;
    for (size_t i = 0; i < shape.size(); ++i) {
      if (shape[i] <= 1) strides[i] = 1;
      span += static_cast<double>(shape[i] - 1) * static_cast<double>(strides[i]);
    }
    if (std::ranges::count(shape, 0) > 0) span = 0;
    if (static_cast<double>(offset) + span > kMostNumbers) fail();
    return {std::string(type.dtype), std::move(shape),    std::move(strides),
            name(item(storage, 2)),  offset * type.bytes, static_cast<size_t>(span) * type.bytes};
  }

  Pickle pickle_;
};

}  // namespace

TorchFile::TorchFile(const Path& path, const std::string& subject) try : file_(path) {
  file_.bytes().starts_with("PK") ? read_zipped(path) : read_legacy(file_.bytes());
  for (const auto& [name, entry] : tensors_) {
    if (entry.first_byte + entry.byte_count > size_of_storage(entry.storage))
      throw Malformed("it lacks some of the numbers of {:?}", name);
  }
} catch (const Malformed& fault) {
  throw InputError("{} cannot be read: {}", subject, fault.what());
}

// The zip has one folder, with data.pkl and a file data/KEY for each storage.
void TorchFile::read_zipped(const Path& path) {
  constexpr std::string_view kPickle = "data.pkl";
  constexpr size_t kLargestPickle = size_t{16} << 20;
  const ZipReader& zip = zip_.emplace(path, ZipReader::Kind::checkpoint);
  const auto unpack = [&](const std::string& name) {
    if (zip.size_of(name) > kLargestPickle)
      throw Malformed("{:?} is larger than the limit of {} MB", name, kLargestPickle >> 20);
    std::string bytes;
    zip.read(name, [&](std::string_view block) { bytes += block; });
    return bytes;
  };
  const std::vector<std::string> names = zip.names();
  const auto found = std::ranges::find_if(
      names, [&](std::string_view name) { return name.substr(name.find('/') + 1) == kPickle; });
  if (found == names.end()) throw Malformed("it is a zip file, but not one of PyTorch's");
  zip_folder_ = found->substr(0, found->size() - kPickle.size());
  if (zip.holds(zip_folder_ + "byteorder") && unpack(zip_folder_ + "byteorder") != "little")
    throw Malformed("its numbers are big-endian");
  const std::string pickle = unpack(*found);
  std::string_view rest = pickle;
  tensors_ = StateDict(rest).tensors();
}

// Five pickles: a magic number, a version, facts of the machine, the state dict and the keys of the
// storages. Each storage follows, after the count of its numbers.
void TorchFile::read_legacy(std::string_view bytes) {
  constexpr uint64_t kEndOfMagicNumber = 0xa86a20f9469cfc6c;
  if (!bytes.starts_with('\x80')) throw Malformed("it is not a file of PyTorch's");
  if (static_cast<uint64_t>(Pickle(bytes).root().integer) != kEndOfMagicNumber)
    throw Malformed("it is a pickle, but not one of PyTorch's");
  const Pickle version(bytes);
  const Pickle machine(bytes);
  const StateDict state(bytes);
  tensors_ = state.tensors();
  const std::map<std::string, size_t> number_sizes = state.number_sizes();
  const Pickle keys(bytes);
  for (const Pickle::Id id : keys.root().items) {
    const auto size = number_sizes.find(std::string(keys[id].text.substr(0, 2048)));
    uint64_t count = 0;
    if (size == number_sizes.end()) throw Malformed("it lists a storage that no tensor has");
    if (bytes.size() < sizeof(count)) throw Malformed("it is cut off");
    std::memcpy(&count, bytes.data(), sizeof(count));
    bytes.remove_prefix(sizeof(count));
    if (count > bytes.size() / size->second) throw Malformed("it is cut off");
    legacy_storages_[size->first] = bytes.substr(0, count * size->second);
    bytes.remove_prefix(count * size->second);
  }
}

size_t TorchFile::size_of_storage(const std::string& key) const {
  const std::string name = zip_folder_ + "data/" + key;
  if (zip_) return zip_->holds(name) ? zip_->size_of(name) : 0;
  return legacy_storages_.contains(key) ? legacy_storages_.at(key).size() : 0;
}

std::string_view TorchFile::bytes_of(const Entry& entry) const {
  if (entry.byte_count == 0) return {};
  file_.release_pages();
  if (!zip_) return legacy_storages_.at(entry.storage).substr(entry.first_byte, entry.byte_count);
  if (unpacked_key_ != entry.storage) {
    unpacked_key_.reset();
    unpacked_.clear();
    unpacked_.reserve(size_of_storage(entry.storage));
    zip_->read(zip_folder_ + "data/" + entry.storage,
               [&](std::string_view block) { unpacked_ += block; });
    unpacked_key_ = entry.storage;
  }
  return std::string_view(unpacked_).substr(entry.first_byte, entry.byte_count);
}

}  // namespace xtrain::hub
