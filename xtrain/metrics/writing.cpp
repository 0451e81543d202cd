#include "xtrain/metrics/writing.h"

#include <algorithm>
#include <array>

#include "xtrain/text/unicode.h"

namespace xtrain {
namespace {

using Script = Writing::Script;

constexpr char32_t kEthiopicWordspace = 0x1361;

struct ScriptRange {
  char32_t first;
  char32_t last;
  Script script;
};

// The blocks of the scripts whose lines break without spaces (Unicode Standard Annex 14).
constexpr auto kUnspacedBlocks = std::to_array<ScriptRange>({
    {0x0E00, 0x109F, Script::other_unspaced},    // Thai, Lao, Tibetan, Myanmar
    {0x1780, 0x17FF, Script::other_unspaced},    // Khmer
    {0x1950, 0x1AAF, Script::other_unspaced},    // Tai Le, New Tai Lue, Buginese, Tai Tham
    {0x1B00, 0x1B7F, Script::other_unspaced},    // Balinese
    {0x1BC0, 0x1BFF, Script::other_unspaced},    // Batak
    {0x3005, 0x3007, Script::chinese},           // Marks of iteration
    {0x3040, 0x30FF, Script::japanese},          // Hiragana, Katakana
    {0x3100, 0x312F, Script::chinese},           // Bopomofo
    {0x31F0, 0x31FF, Script::japanese},          // Small Katakana
    {0x3400, 0x9FFF, Script::chinese},           // Han
    {0xA000, 0xA4CF, Script::other_unspaced},    // Yi
    {0xA980, 0xA9FF, Script::other_unspaced},    // Javanese, more Myanmar
    {0xAA60, 0xAADF, Script::other_unspaced},    // More Myanmar, Tai Viet
    {0xF900, 0xFAFF, Script::chinese},           // Han, for compatibility
    {0xFF66, 0xFF9F, Script::japanese},          // Half-width Katakana
    {0x11700, 0x1174F, Script::other_unspaced},  // Ahom
    {0x17000, 0x18D7F, Script::other_unspaced},  // Tangut, Khitan
    {0x1B000, 0x1B2FF, Script::other_unspaced},  // Old Kana, Nushu
    {0x20000, 0x3FFFF, Script::other_unspaced},  // Rare Han, which sacreBLEU's `zh` does not split
});

Script script_of(char32_t character) {
  const auto* block = std::ranges::lower_bound(kUnspacedBlocks, character, {}, &ScriptRange::last);
  return block != kUnspacedBlocks.end() && block->first <= character ? block->script
                                                                     : Script::spaced;
}

bool extends_letter(char32_t character) {
  return major_category(character) == 'M' || character == 0x200C || character == 0x200D;
}

struct ScriptCounts {
  size_t spaced_words = 0;  // Runs of letters in any other script.
  size_t wordspaces = 0;
  size_t han = 0;
  size_t kana = 0;
  size_t others = 0;
  size_t stretches = 0;  // Between spaces, with at least one letter of the last three kinds.

  size_t unspaced() const { return han + kana + others; }

  void add(std::string_view stretch) {
    const size_t before = unspaced();
    for (bool in_word = false; !stretch.empty();) {
      const char32_t character = take_character(stretch);
      if (extends_letter(character)) continue;
      if (character == kEthiopicWordspace) ++wordspaces;
      const bool is_letter = major_category(character) == 'L';
      const Script script = is_letter ? script_of(character) : Script::spaced;
      if (script == Script::chinese) ++han;
      if (script == Script::japanese) ++kana;
      if (script == Script::other_unspaced) ++others;
      const bool is_spaced_letter = is_letter && script == Script::spaced;
      if (is_spaced_letter && !in_word) ++spaced_words;
      in_word = is_spaced_letter;
    }
    if (unspaced() > before) ++stretches;
  }
};

}  // namespace

Writing Writing::of(std::span<const std::vector<std::string>> references) {
  ScriptCounts counts;
  for (const std::vector<std::string>& lines : references) {
    for (const std::string& line : lines) {
      for (const std::string_view stretch : split_words(line)) counts.add(stretch);
    }
  }
  // A few quoted names decide nothing. Two letters of a script other than Han count as one word.
  const size_t half_words = (2 * counts.han) + counts.kana + counts.others;
  if (half_words == 0 || 2 * half_words < counts.spaced_words) {
    if (4 * counts.wordspaces <= counts.spaced_words) return {};
    return {.script = Script::ethiopic, .is_unsegmented = true};
  }
  const auto matters = [&](size_t letters) { return 10 * letters >= counts.unspaced(); };
  Script script = Script::chinese;
  if (matters(counts.kana)) script = Script::japanese;
  if (matters(counts.others)) script = Script::other_unspaced;
  // Segmented text has three or four half-words between spaces, and a list of names about six.
  return {.script = script, .is_unsegmented = half_words >= 7 * counts.stretches};
}

std::string space_out(std::string_view line) {
  std::string spaced;
  for (bool after_unspaced = false; !line.empty();) {
    const char32_t character = take_character(line);
    if (!extends_letter(character)) {
      const bool is_unspaced = script_of(character) != Script::spaced;
      if (is_unspaced || after_unspaced) spaced += ' ';
      after_unspaced = is_unspaced;
    }
    append_utf8(spaced, character == kEthiopicWordspace ? U' ' : character);
  }
  return spaced;
}

}  // namespace xtrain
