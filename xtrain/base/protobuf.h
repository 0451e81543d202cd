#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// The wire format of protocol buffers, for the few fields that xtrain reads or writes without a
// schema.
namespace xtrain::protobuf {

struct Field {
  uint64_t number;
  std::string_view whole;
  std::optional<std::string_view> content;  // Of a string or a message.
};

// Nothing if the bytes are no protocol buffer.
std::optional<std::vector<Field>> fields_of(std::string_view bytes);

// Each gives the bytes of one field.
std::string integer(uint64_t number, uint64_t value);
std::string real(uint64_t number, double value);
std::string real(uint64_t number, float value);
std::string nested(uint64_t number, std::string_view content);

}  // namespace xtrain::protobuf
