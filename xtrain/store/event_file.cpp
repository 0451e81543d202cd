#include "xtrain/store/event_file.h"

#include <fcntl.h>
#include <bit>
#include <chrono>
#include "xtrain/base/protobuf.h"
#include "xtrain/base/strings.h"

namespace xtrain {
namespace {

using protobuf::integer;
using protobuf::nested;
using protobuf::real;

template <class Number>
std::string raw(Number value) {
  return std::string(bytes_of(std::span(&value, 1)));
}

// The field numbers in this file are those of TensorBoard's event.proto, summary.proto and
// tensor.proto, and of its hparams plugin.
std::string summary(std::string_view tag, const std::string& value) {
  return nested(5, nested(1, nested(1, tag) + value));
}
std::string for_plugin(std::string_view name, std::string_view content = "") {
  return nested(9, nested(1, nested(1, name) + nested(2, content)));
}

std::string with_masked_crc(const std::string& bytes) {
  return bytes + raw<uint32_t>(std::rotr(crc32c(bytes), 15) + 0xa282ead8);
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
  add_event(0, nested(3, "brain.Event:2"));
  add_event(step + 1, nested(7, integer(1, kSessionStart)));
}

void EventFile::add_event(int64_t step, const std::string& content) {
  const std::chrono::duration<double> now = std::chrono::system_clock::now().time_since_epoch();
  const std::string event = real(1, now.count()) + integer(2, step) + content;
  const std::string frame = with_masked_crc(raw<uint64_t>(event.size())) + with_masked_crc(event);
  file_.write(frame);
  size_ += frame.size();
}

void EventFile::add_scalar(std::string_view tag, int64_t step, double value) {
  add_event(step, summary(tag, real(2, static_cast<float>(value))));
}

void EventFile::add_text(std::string_view tag, int64_t step, std::string_view text) {
  constexpr uint64_t kStringType = 7;
  const std::string code = "    " + replace_all(text, "\n", "\n    ");
  const std::string tensor = integer(1, kStringType) + nested(2, "") + nested(8, code);
  add_event(step, summary(tag, for_plugin("text") + nested(8, tensor)));
}

void EventFile::add_settings(const std::map<std::string, std::string>& settings) {
  std::string entries;
  for (const auto& [name, text] : settings) {
    const std::optional<double> number = parse_number<double>(text);
    const std::string value = number ? real(2, *number) : nested(3, text);
    entries += nested(1, nested(1, name) + nested(2, value));
  }
  const std::string empty_tensor = nested(8, integer(1, 1) + nested(2, "") + real(5, 0.0F));
  add_event(0, summary("_hparams_/session_start_info",
                       for_plugin("hparams", nested(3, entries)) + empty_tensor));
}

}  // namespace xtrain
