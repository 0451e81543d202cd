#include "xtrain/store/event_file.h"

#include <fcntl.h>
#include <bit>
#include <chrono>
#include "xtrain/base/strings.h"

namespace xtrain {
namespace {

// The wire format of protocol buffers. The field numbers are those of TensorBoard's event.proto,
// summary.proto and tensor.proto, and of its hparams plugin.
namespace wire {

std::string varint(uint64_t value) {
  std::string bytes;
  for (; value >= 0x80; value >>= 7) bytes.push_back(static_cast<char>(value | 0x80));
  return bytes + static_cast<char>(value);
}

template <class Number>
std::string raw(Number value) {
  return std::string(bytes_of(std::span(&value, 1)));
}

std::string integer(uint64_t field, uint64_t value) { return varint(field << 3) + varint(value); }
std::string real(uint64_t field, double value) { return varint((field << 3) | 1) + raw(value); }
std::string real(uint64_t field, float value) { return varint((field << 3) | 5) + raw(value); }
std::string nested(uint64_t field, std::string_view bytes) {
  return varint((field << 3) | 2) + varint(bytes.size()).append(bytes);
}

std::string summary(std::string_view tag, const std::string& value) {
  return nested(5, nested(1, nested(1, tag) + value));
}
std::string for_plugin(std::string_view name, std::string_view content = "") {
  return nested(9, nested(1, nested(1, name) + nested(2, content)));
}

}  // namespace wire

std::string with_masked_crc(const std::string& bytes) {
  return bytes + wire::raw<uint32_t>(std::rotr(crc32c(bytes), 15) + 0xa282ead8);
}

}  // namespace

uint32_t crc32c(std::string_view bytes) {
  uint32_t crc = ~0U;
  for (const char byte : bytes) {
    crc ^= static_cast<unsigned char>(byte);
    for (int bit = 0; bit < 8; ++bit) crc = (crc >> 1) ^ ((crc & 1) * 0x82f63b78);
  }
  return ~crc;
}

EventFile::EventFile(const Path& path, int64_t step)
    : file_(File::open_for_writing(path, O_TRUNC)) {
  constexpr uint64_t kSessionStart = 1;
  add_event(0, wire::nested(3, "brain.Event:2"));
  add_event(step + 1, wire::nested(7, wire::integer(1, kSessionStart)));
}

void EventFile::add_event(int64_t step, const std::string& content) {
  const std::chrono::duration<double> now = std::chrono::system_clock::now().time_since_epoch();
  const std::string event = wire::real(1, now.count()) + wire::integer(2, step) + content;
  const std::string frame =
      with_masked_crc(wire::raw<uint64_t>(event.size())) + with_masked_crc(event);
  file_.write(frame);
  size_ += frame.size();
}

void EventFile::add_scalar(std::string_view tag, int64_t step, double value) {
  add_event(step, wire::summary(tag, wire::real(2, static_cast<float>(value))));
}

void EventFile::add_text(std::string_view tag, int64_t step, std::string_view text) {
  constexpr uint64_t kStringType = 7;
  const std::string code = "    " + replace_all(text, "\n", "\n    ");
  const std::string tensor =
      wire::integer(1, kStringType) + wire::nested(2, "") + wire::nested(8, code);
  add_event(step, wire::summary(tag, wire::for_plugin("text") + wire::nested(8, tensor)));
}

void EventFile::add_settings(const std::map<std::string, std::string>& settings) {
  std::string entries;
  for (const auto& [name, text] : settings) {
    const std::optional<double> number = parse_number<double>(text);
    const std::string value = number ? wire::real(2, *number) : wire::nested(3, text);
    entries += wire::nested(1, wire::nested(1, name) + wire::nested(2, value));
  }
  const std::string empty_tensor =
      wire::nested(8, wire::integer(1, 1) + wire::nested(2, "") + wire::real(5, 0.0F));
  add_event(0, wire::summary("_hparams_/session_start_info",
                             wire::for_plugin("hparams", wire::nested(3, entries)) + empty_tensor));
}

}  // namespace xtrain
