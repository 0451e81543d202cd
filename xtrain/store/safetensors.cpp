#include "xtrain/store/safetensors.h"

#include <bit>
#include <cstring>
#include <nlohmann/json.hpp>

#include "xtrain/base/checksum.h"
#include "xtrain/base/strings.h"

namespace xtrain {
namespace {

static_assert(std::endian::native == std::endian::little, "safetensors files are little-endian");

constexpr uint64_t kMaxHeaderBytes = uint64_t{16} << 20;
constexpr int kMaxHeaderDepth = 4;

// Of the content rather than the file, so that it survives another library's rewriting.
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
    checksum.add(bytes_of(tensor.shape)).add(bytes_of(tensor.values));
  }
  return "xxh3:" + checksum.hex();
}

TensorView view_tensor(const std::string& name, const nlohmann::json& entry,
                       std::string_view data) {
  const auto shape = entry.at("shape").get<std::vector<int64_t>>();
  const auto begin = entry.at("data_offsets").at(0).get<uint64_t>();
  const auto end = entry.at("data_offsets").at(1).get<uint64_t>();
  if (entry.at("dtype") != "F32") throw DamagedFile("{} is not float32", name);
  if (begin > end || end > data.size()) {
    throw DamagedFile("it is cut off before the end of {}", name);
  }
  uint64_t bytes = sizeof(float);
  for (const int64_t extent : shape) {
    if (extent < 0 || __builtin_mul_overflow(bytes, extent, &bytes)) {
      throw DamagedFile("{} has an impossible shape", name);
    }
  }
  if (bytes != end - begin || begin % sizeof(float) != 0) {
    throw DamagedFile("the shape of {} does not fit its bytes", name);
  }
  return {shape, {reinterpret_cast<const float*>(data.data() + begin), bytes / sizeof(float)}};
}

TensorTable parse_layout(std::string_view bytes) {
  uint64_t header_size = 0;
  if (bytes.size() < sizeof(header_size)) throw DamagedFile("it is cut off");
  std::memcpy(&header_size, bytes.data(), sizeof(header_size));
  bytes.remove_prefix(sizeof(header_size));
  if (header_size > bytes.size() || header_size > kMaxHeaderBytes ||
      header_size % sizeof(float) != 0) {
    throw DamagedFile("it is cut off, or no safetensors file");
  }
  // The JSON parser would take a NUL for the end of the text.
  if (bytes.substr(0, header_size).find('\0') != std::string_view::npos) {
    throw DamagedFile("its header cannot be read");
  }
  const auto limit_depth = [](int depth, nlohmann::json::parse_event_t, nlohmann::json&) {
    if (depth > kMaxHeaderDepth) throw DamagedFile("its header is nested too deep");
    return true;
  };
  TensorTable table;
  size_t data_bytes = 0;
  try {
    const auto header = nlohmann::json::parse(bytes.substr(0, header_size), limit_depth);
    for (const auto& [name, entry] : header.get_ref<const nlohmann::json::object_t&>()) {
      if (name == "__metadata__") {
        entry.get_to(table.metadata);
      } else {
        table.tensors[name] = view_tensor(name, entry, bytes.substr(header_size));
        data_bytes += table.tensors[name].values.size_bytes();
      }
    }
  } catch (const nlohmann::json::exception&) {
    throw DamagedFile("its header cannot be read");
  }
  if (data_bytes != bytes.size() - header_size) {
    throw DamagedFile("its size does not fit its header");
  }
  return table;
}

}  // namespace

void save_tensors(const Path& path, Format format, TensorTable table) {
  table.metadata["xtrain_format"] = format.name;
  table.metadata["xtrain_format_version"] = std::to_string(format.version);
  table.metadata["checksum"] = checksum_of(table);
  nlohmann::json header{{"__metadata__", table.metadata}};
  size_t offset = 0;
  for (const auto& [name, tensor] : table.tensors) {
    const size_t end = offset + tensor.values.size_bytes();
    header[name] = {{"dtype", "F32"}, {"shape", tensor.shape}, {"data_offsets", {offset, end}}};
    offset = end;
  }
  std::string text = header.dump();
  text.resize((text.size() + 7) / 8 * 8, ' ');
  const uint64_t size = text.size();
  save_file(path, [&](const File& file) {
    file.write(std::string(bytes_of(std::span(&size, 1))) + text);
    for (const auto& [name, tensor] : table.tensors) file.write(bytes_of(tensor.values));
  });
}

TensorTable parse_tensors(std::string_view bytes, Format format, const std::string& name) {
  TensorTable table;
  try {
    table = parse_layout(bytes);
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
