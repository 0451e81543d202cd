#include "xtrain/pretrained/hub/character_map.h"

#include <openssl/evp.h>

#include <array>
#include <cstring>

#include "xtrain/base/protobuf.h"
#include "xtrain/pretrained/hub/tokenizer_files.h"
#include "xtrain/text/boundaries.h"
#include "xtrain/text/unicode.h"

namespace xtrain::hub {
namespace {

// A unit of the trie is either a value, or a node with the byte that leads to it. A node's children
// are at its base XOR their bytes, and its value, if it has one, is at the base itself.
constexpr uint32_t kValueBit = 1U << 31;
constexpr uint32_t kHasValueBit = 1U << 8;
constexpr uint32_t kLongOffsetBit = 1U << 9;

size_t base_of_node(size_t at, uint32_t unit) {
  return at ^ ((unit >> 10) << ((unit & kLongOffsetBit) != 0 ? 8 : 0));
}

}  // namespace

std::string_view message_field(std::string_view message, uint64_t number) {
  const auto fields = protobuf::fields_of(message);
  if (!fields) throw Malformed("it is not a sentencepiece model");
  std::string_view found;
  for (const protobuf::Field& field : *fields) {
    if (field.number == number && field.content) found = *field.content;
  }
  return found;
}

CharacterMap::CharacterMap(std::string_view bytes) {
  if (bytes.empty()) return;
  uint32_t trie_bytes = 0;
  if (bytes.size() > 4) std::memcpy(&trie_bytes, bytes.data(), 4);
  if (trie_bytes == 0 || trie_bytes % 4 != 0 || trie_bytes >= bytes.size() - 4 ||
      bytes.back() != '\0') {
    throw Malformed("the character map is cut short or damaged");
  }
  units_.resize(trie_bytes / 4);
  std::memcpy(units_.data(), bytes.data() + 4, trie_bytes);
  replacements_ = bytes.substr(4 + size_t{trie_bytes});
  check_links();
}

// Validates all offsets, so that no later lookup can read outside the trie or the replacements.
void CharacterMap::check_links() const {
  for (size_t at = 0; at < units_.size(); ++at) {
    if (at > 0 && (units_[at] & kValueBit) != 0) continue;
    const size_t base = base_of_node(at, units_[at]);
    const bool has_value = (units_[at] & kHasValueBit) != 0;
    if ((base | 0xFF) >= units_.size() ||
        (has_value && (units_[base] & ~kValueBit) >= replacements_.size())) {
      throw Malformed("the character map is damaged: unit {} points outside it", at);
    }
  }
}

CharacterMap CharacterMap::from_base64(std::string_view text) {
  while (text.ends_with('=')) text.remove_suffix(1);
  std::string digits(text);
  digits.append((4 - (text.size() % 4)) % 4, 'A');  // OpenSSL takes whole groups of four.
  std::string bytes(digits.size() / 4 * 3, '\0');
  const int size =
      EVP_DecodeBlock(reinterpret_cast<unsigned char*>(bytes.data()),
                      reinterpret_cast<const unsigned char*>(digits.data()), digits.size());
  if (size != std::ssize(bytes) || text.find('=') != std::string_view::npos) {
    throw Malformed("the character map is not in base64");
  }
  bytes.resize(text.size() * 3 / 4);
  return CharacterMap(bytes);
}

CharacterMap CharacterMap::from_sentencepiece_model(std::string_view model) {
  constexpr int kNormalizerSpec = 3;
  constexpr int kPrecompiledCharsmap = 2;
  return CharacterMap(message_field(message_field(model, kNormalizerSpec), kPrecompiledCharsmap));
}

std::string CharacterMap::bytes() const {
  if (units_.empty()) return "";
  const std::array trie_bytes{static_cast<uint32_t>(units_.size() * 4)};
  return std::string(bytes_of(trie_bytes)).append(bytes_of(units_)).append(replacements_);
}

std::string CharacterMap::to_base64() const {
  const std::string plain = bytes();
  std::string text(((plain.size() + 2) / 3 * 4) + 1, '\0');
  text.resize(EVP_EncodeBlock(reinterpret_cast<unsigned char*>(text.data()),
                              reinterpret_cast<const unsigned char*>(plain.data()), plain.size()));
  return text;
}

// Rules that end alike share nodes, so the way to this one is first given nodes of its own.
void CharacterMap::exempt(std::string_view text) {
  if (units_.empty() || !replacement(text)) return;
  size_t at = 0;
  for (const unsigned char byte : text) {
    if (at > 0) move_children(at);
    at = base_of_node(at, units_[at]) ^ byte;
    if ((units_[at] & (kValueBit | 0xFF)) != byte) return;
  }
  units_[at] &= ~kHasValueBit;
}

// Copies a node's value and children to a new block of units.
void CharacterMap::move_children(size_t at) {
  constexpr size_t kBlock = 256;
  constexpr size_t kMostUnits = 1 << 21;  // Within the reach of a short offset.
  const size_t from = base_of_node(at, units_[at]);
  const size_t to = (units_.size() + kBlock - 1) / kBlock * kBlock;
  if (to + kBlock > kMostUnits) throw Malformed("the character map is too large to change");
  units_.resize(to + kBlock);
  const auto with_base = [](uint32_t unit, size_t place, size_t base) {
    return (unit & (kHasValueBit | 0xFF)) | static_cast<uint32_t>((place ^ base) << 10);
  };
  if ((units_[at] & kHasValueBit) != 0) units_[to] = units_[from];
  for (uint32_t byte = 1; byte < kBlock; ++byte) {
    const uint32_t unit = units_[from ^ byte];
    if ((unit & (kValueBit | 0xFF)) == byte)
      units_[to ^ byte] = with_base(unit, to ^ byte, base_of_node(from ^ byte, unit));
  }
  units_[at] = with_base(units_[at], at, to);
}

std::string CharacterMap::apply(std::string_view text) const {
  if (units_.empty()) return std::string(text);
  std::string mapped;
  for (std::string_view grapheme : graphemes_of(text)) {
    if (const auto whole = grapheme.size() < 6 ? replacement(grapheme) : std::nullopt) {
      mapped += *whole;
      continue;
    }
    while (!grapheme.empty()) {
      const char* begin = grapheme.data();
      take_character(grapheme);
      const std::string_view character(begin, grapheme.data());
      mapped += replacement(character).value_or(character);
    }
  }
  return mapped;
}

std::optional<std::string_view> CharacterMap::replacement(std::string_view text) const {
  size_t base = base_of_node(0, units_[0]);
  for (const unsigned char byte : text) {
    const uint32_t unit = units_[base ^ byte];
    if (byte == 0 || (unit & (kValueBit | 0xFF)) != byte) break;
    base = base_of_node(base ^ byte, unit);
    if ((unit & kHasValueBit) != 0) return replacements_.c_str() + (units_[base] & ~kValueBit);
  }
  return std::nullopt;
}

}  // namespace xtrain::hub
