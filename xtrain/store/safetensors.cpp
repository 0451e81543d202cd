#include "xtrain/store/safetensors.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <nlohmann/json.hpp>
#include <tuple>

#include "xtrain/base/checksum.h"
#include "xtrain/base/strings.h"

namespace xtrain {
namespace {

static_assert(std::endian::native == std::endian::little, "safetensors files are little-endian");

// The headers of published models have well under a megabyte.
constexpr uint64_t kMaxHeaderBytes = uint64_t{16} << 20;
constexpr int kMaxHeaderDepth = 64;

nlohmann::json parse_safetensors_header(std::string_view text, std::string_view subject) {
  const auto unreadable = [&](std::string_view cause) {
    return DamagedFile("{} has a header that cannot be read: {}", subject, cause);
  };
  if (text.size() > kMaxHeaderBytes) {
    throw unreadable(fmt::format("it is larger than the limit of {} MB", kMaxHeaderBytes >> 20));
  }
  // Check the depth in a separate pass that keeps nothing: with a callback, the JSON library takes
  // quadratic time over what it keeps.
  const auto limit_depth = [&](int depth, nlohmann::json::parse_event_t, nlohmann::json&) {
    if (depth < kMaxHeaderDepth) return false;
    throw unreadable(fmt::format("the JSON is nested past the limit of {}", kMaxHeaderDepth));
  };
  try {
    std::ignore = nlohmann::json::parse(text, limit_depth);
  } catch (const nlohmann::json::parse_error& error) {
    throw unreadable(error.byte > text.size() ? "the JSON is cut short"
                                              : fmt::format("invalid JSON at byte {}", error.byte));
  } catch (const nlohmann::json::out_of_range&) {
    throw unreadable("a number in the JSON is too large");
  }
  nlohmann::json header = nlohmann::json::parse(text);
  if (!header.is_object()) throw unreadable("expected a JSON object");
  return header;
}

// Whether `bytes` could hold a tensor of this shape, since callers allocate by the shape before
// they read. No dtype takes under half a byte.
bool shape_can_fit(std::span<const int64_t> shape, size_t bytes) {
  double count = 1;
  for (const int64_t extent : shape) count *= static_cast<double>(extent);
  return count <= 2.0 * bytes && std::ranges::all_of(shape, [](int64_t n) { return n >= 0; });
}

Safetensors::Entry parse_safetensors_entry(const std::string& name, const nlohmann::json& json,
                                           std::string_view data, std::string_view subject) try {
  const nlohmann::json& offsets = json.at("data_offsets");
  const uint64_t begin = offsets.at(0).get_ref<const nlohmann::json::number_unsigned_t&>();
  const uint64_t end = offsets.at(1).get_ref<const nlohmann::json::number_unsigned_t&>();
  if (begin > end || end > data.size()) {
    throw DamagedFile("{} is cut off before the end of {}", subject, name);
  }
  Safetensors::Entry entry{json.at("dtype"), {}, data.substr(begin, end - begin)};
  for (const nlohmann::json& extent : json.at("shape")) {
    entry.shape.push_back(extent.is_number_integer() ? extent.get<int64_t>() : -1);
  }
  if (shape_can_fit(entry.shape, entry.bytes.size())) return entry;
  throw DamagedFile("{} gives {} a shape that does not fit its bytes", subject, name);
} catch (const nlohmann::json::exception&) {
  throw DamagedFile("{} has a header that cannot be read: {} needs a dtype, a shape and offsets",
                    subject, name);
}

// A checksum of the content rather than the file, so that it survives rewriting by another library.
std::string checksum_of(const TensorTable& table) {
  Checksum checksum;
  const auto add_text = [&](const std::string& text) {
    checksum.add({text.c_str(), text.size() + 1});
  };
  for (const auto& [key, value] : table.metadata) {
    if (key == "checksum") continue;
    add_text(key);
    add_text(value);
  }
  for (const auto& [name, tensor] : table.tensors) {
    add_text(name);
    checksum.add(bytes_of(tensor.shape)).add(tensor.bytes());
  }
  return "xxh3:" + checksum.hex();
}

template <class Number>
std::span<const Number> numbers_in(const std::string& name, const Safetensors::Entry& entry) {
  size_t count = 1;
  for (const int64_t extent : entry.shape) count *= extent;
  if (count * sizeof(Number) != entry.bytes.size()) {
    throw DamagedFile("the shape of {} does not fit its bytes", name);
  }
  if (reinterpret_cast<uintptr_t>(entry.bytes.data()) % alignof(Number) != 0) {
    throw DamagedFile("{} is not aligned", name);
  }
  return {reinterpret_cast<const Number*>(entry.bytes.data()), count};
}

TensorView view_numbers(const std::string& name, const Safetensors::Entry& entry) {
  if (entry.dtype == "BF16") return {entry.shape, {}, numbers_in<uint16_t>(name, entry)};
  if (entry.dtype != "F32") throw DamagedFile("{} is not float32 or bfloat16", name);
  return {entry.shape, numbers_in<float>(name, entry)};
}

// xtrain's own files hold aligned numbers, and no byte that is not accounted for.
TensorTable parse_own_layout(std::string_view bytes) {
  const Safetensors file = parse_safetensors(bytes, "it");
  // The JSON parser takes a NUL for the end of the text.
  if (file.header.find('\0') != std::string_view::npos) {
    throw DamagedFile("its header holds a NUL");
  }
  TensorTable table{.metadata = file.metadata};
  size_t data_bytes = 0;
  for (const auto& [name, entry] : file.tensors) {
    table.tensors[name] = view_numbers(name, entry);
    data_bytes += entry.bytes.size();
  }
  if (data_bytes != file.data.size()) throw DamagedFile("its size does not fit its header");
  return table;
}

}  // namespace

Safetensors parse_safetensors(std::string_view bytes, std::string_view subject) {
  uint64_t header_size = 0;
  if (bytes.size() < sizeof(header_size)) throw DamagedFile("{} is cut off", subject);
  std::memcpy(&header_size, bytes.data(), sizeof(header_size));
  bytes.remove_prefix(sizeof(header_size));
  if (header_size > bytes.size()) {
    throw DamagedFile("{} is cut off, or no safetensors file", subject);
  }
  Safetensors file{.header = bytes.substr(0, header_size), .data = bytes.substr(header_size)};
  const nlohmann::json header = parse_safetensors_header(file.header, subject);
  for (const auto& [name, entry] : header.items()) {
    if (name != "__metadata__") {
      file.tensors[name] = parse_safetensors_entry(name, entry, file.data, subject);
      continue;
    }
    for (const auto& [key, value] : entry.items()) {
      if (value.is_string()) file.metadata[key] = value;
    }
  }
  return file;
}

std::vector<float> TensorView::widened() const {
  std::vector<float> all(values.begin(), values.end());
  all.reserve(size());
  for (const uint32_t upper : bfloat16s) all.push_back(std::bit_cast<float>(upper << 16));
  return all;
}

void save_safetensors(const Path& path, const TensorTable& table) {
  nlohmann::json header{{"__metadata__", table.metadata}};
  std::vector<std::string_view> data;
  size_t offset = 0;
  // The wider numbers come first, so that all are aligned.
  for (const bool narrow : {false, true}) {
    for (const auto& [name, tensor] : table.tensors) {
      if (tensor.is_bfloat16() != narrow) continue;
      const size_t end = offset + data.emplace_back(tensor.bytes()).size();
      header[name] = {{"dtype", narrow ? "BF16" : "F32"},
                      {"shape", tensor.shape},
                      {"data_offsets", {offset, end}}};
      offset = end;
    }
  }
  std::string text = header.dump();
  text.resize((text.size() + 7) / 8 * 8, ' ');
  const uint64_t size = text.size();
  save_file(path, [&](const File& file) {
    file.write(std::string(bytes_of(std::span(&size, 1))) + text);
    for (const std::string_view bytes : data) file.write(bytes);
  });
}

void save_tensors(const Path& path, Format format, TensorTable table) {
  table.metadata["xtrain_format"] = format.name;
  table.metadata["xtrain_format_version"] = std::to_string(format.version);
  table.metadata["checksum"] = checksum_of(table);
  save_safetensors(path, table);
}

TensorTable parse_tensors(std::string_view bytes, Format format, const std::string& name) {
  TensorTable table;
  try {
    table = parse_own_layout(bytes);
    const auto stored = table.metadata.find("checksum");
    if (stored == table.metadata.end()) throw DamagedFile("it has no checksum, or is not xtrain's");
    if (stored->second != checksum_of(table)) throw DamagedFile("its checksum does not match");
  } catch (const DamagedFile& cause) {
    throw DamagedFile("{} is damaged: {}", name, cause.what());
  }
  if (table.metadata["xtrain_format"] != format.name) {
    throw InputError("{} holds no xtrain {}", name, format.name);
  }
  const std::string& version = table.metadata["xtrain_format_version"];
  if (parse_number<int>(version).value_or(format.version + 1) > format.version) {
    throw InputError("{} has format version {}, but this xtrain reads up to {}; use a newer xtrain",
                     name, version, format.version);
  }
  return table;
}

}  // namespace xtrain
