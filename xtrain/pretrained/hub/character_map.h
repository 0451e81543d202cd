#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace xtrain::hub {

// The bytes of a field in a part of a sentencepiece model. None if it is absent. Throws Malformed.
std::string_view message_field(std::string_view message, uint64_t number);

// The normalization rules that a sentencepiece model carries: a double-array trie over UTF-8,
// whose leaves point into a list of replacements.
class CharacterMap {
 public:
  // These throw Malformed. With no bytes, the map changes nothing.
  explicit CharacterMap(std::string_view bytes = {});
  static CharacterMap from_base64(std::string_view text);
  static CharacterMap from_sentencepiece_model(std::string_view model);

  std::string bytes() const;
  std::string to_base64() const;
  // Removes the rule, if there is one, whose left side is this text.
  void exempt(std::string_view text);

  // Normalises text as the `tokenizers` library does, which differs from sentencepiece: a grapheme
  // of under six bytes is replaced as a whole if a rule fits its start, and any other is replaced
  // character by character.
  std::string apply(std::string_view text) const;

 private:
  void check_links() const;
  void move_children(size_t at);
  // The replacement from the shortest rule that matches the start of `text`.
  std::optional<std::string_view> replacement(std::string_view text) const;

  std::vector<uint32_t> units_;
  std::string replacements_;  // Each ends in NUL.
};

}  // namespace xtrain::hub
