#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace xtrain::hub {

// The normalization rules that a sentencepiece model carries: a double-array trie over UTF-8,
// whose leaves point into a list of replacements.
class CharacterMap {
 public:
  // These throw Malformed. With no bytes, the map changes nothing.
  explicit CharacterMap(std::string_view bytes = {});
  static CharacterMap from_base64(std::string_view text);
  static CharacterMap from_sentencepiece_model(std::string_view model);

  // Normalises text as the `tokenizers` library does, which differs from sentencepiece: a grapheme
  // of under six bytes is replaced as a whole if a rule fits its start, and any other is replaced
  // character by character.
  std::string apply(std::string_view text) const;

 private:
  void check_links() const;
  // The replacement from the shortest rule that matches the start of `text`.
  std::optional<std::string_view> replacement(std::string_view text) const;

  std::vector<uint32_t> units_;
  std::string replacements_;  // Each ends in NUL.
};

}  // namespace xtrain::hub
