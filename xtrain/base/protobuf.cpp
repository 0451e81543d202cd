#include "xtrain/base/protobuf.h"

#include <span>

#include "xtrain/base/strings.h"

namespace xtrain::protobuf {
namespace {

enum WireType : uint8_t { wire_varint = 0, wire_64_bits = 1, wire_sized = 2, wire_32_bits = 5 };

std::optional<uint64_t> take_varint(std::string_view& bytes) {
  uint64_t value = 0;
  for (int shift = 0; shift < 64 && !bytes.empty(); shift += 7) {
    const auto byte = static_cast<uint8_t>(bytes.front());
    bytes.remove_prefix(1);
    value |= uint64_t{byte & 0x7fU} << shift;
    if (byte < 0x80) return value;
  }
  return std::nullopt;
}

std::string varint(uint64_t value) {
  std::string bytes;
  for (; value >= 0x80; value >>= 7) bytes.push_back(static_cast<char>(value | 0x80));
  return bytes + static_cast<char>(value);
}

std::string key_of(uint64_t number, WireType type) { return varint(number << 3 | type); }

}  // namespace

std::optional<std::vector<Field>> fields_of(std::string_view bytes) {
  std::vector<Field> fields;
  while (!bytes.empty()) {
    const std::string_view start = bytes;
    const std::optional<uint64_t> key = take_varint(bytes);
    if (!key) return std::nullopt;
    const uint64_t type = *key & 7;
    std::optional<uint64_t> size;
    if (type == wire_varint && take_varint(bytes)) size = 0;
    if (type == wire_64_bits) size = 8;
    if (type == wire_32_bits) size = 4;
    if (type == wire_sized) size = take_varint(bytes);
    if (!size || *size > bytes.size()) return std::nullopt;
    const std::string_view content = bytes.substr(0, *size);
    bytes.remove_prefix(*size);
    fields.push_back({*key >> 3, start.substr(0, start.size() - bytes.size()),
                      type == wire_sized ? std::optional(content) : std::nullopt});
  }
  return fields;
}

std::string integer(uint64_t number, uint64_t value) {
  return key_of(number, wire_varint) + varint(value);
}

std::string real(uint64_t number, double value) {
  return key_of(number, wire_64_bits).append(bytes_of(std::span(&value, 1)));
}

std::string real(uint64_t number, float value) {
  return key_of(number, wire_32_bits).append(bytes_of(std::span(&value, 1)));
}

std::string nested(uint64_t number, std::string_view content) {
  return key_of(number, wire_sized) + varint(content.size()).append(content);
}

}  // namespace xtrain::protobuf
