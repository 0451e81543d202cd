#include "xtrain/formats/character_edits.h"

#include <algorithm>
#include <array>
#include "xtrain/text/unicode.h"

namespace xtrain {
namespace {

// The signs are control characters, which words do not hold.
enum EditSign : char { kKeeps = 1, kDeletes, kLowers, kRaises };

bool is_edit_sign(char32_t character) { return character >= kKeeps && character <= kRaises; }

std::optional<EditSign> sign_for(char32_t source, char32_t target) {
  if (source == target) return kKeeps;
  if (lower_case(source) == target) return kLowers;
  return upper_case(source) == target ? std::optional(kRaises) : std::nullopt;
}

// For each character of the source, the one of the target that it becomes. A match counts 2, and 3
// directly after another. Of equal alignments, the one that matches earliest wins.
std::vector<std::optional<size_t>> align_characters(std::u32string_view source,
                                                    std::u32string_view target) {
  // The best score of the rest of both words, by whether the pair before was a match.
  std::vector best(source.size() + 1, std::vector<std::array<int, 2>>(target.size() + 1));
  const auto by_matching = [&](size_t i, size_t j, bool follows) {
    return sign_for(source[i], target[j]) ? best[i + 1][j + 1][1] + (follows ? 3 : 2) : -1;
  };
  for (size_t i = source.size(); i-- > 0;) {
    for (size_t j = target.size(); j-- > 0;) {
      const int by_skipping = std::max(best[i + 1][j][0], best[i][j + 1][0]);
      best[i][j] = {std::max(by_skipping, by_matching(i, j, false)),
                    std::max(by_skipping, by_matching(i, j, true))};
    }
  }
  std::vector<std::optional<size_t>> partners(source.size());
  bool follows = true;
  for (size_t i = 0, j = 0; i < source.size() && j < target.size();) {
    follows = by_matching(i, j, follows) == best[i][j][follows ? 1 : 0];
    if (follows) {
      partners[i++] = j++;
    } else {
      ++(best[i][j + 1][0] >= best[i + 1][j][0] ? j : i);
    }
  }
  return partners;
}

}  // namespace

// New text takes the place of the first deleted character of a gap. Where none is deleted, it
// follows the character before.
std::optional<std::vector<std::string>> character_edits(std::u32string_view source,
                                                        std::u32string_view target) {
  constexpr size_t kLongestAligned = 100;
  if (source.empty() || std::max(source.size(), target.size()) > kLongestAligned ||
      std::ranges::any_of(target, is_edit_sign))
    return std::nullopt;
  const std::vector<std::optional<size_t>> partners = align_characters(source, target);
  std::vector edits(source.size(), std::string(1, kDeletes));
  size_t gap = 0;      // The first character of the source after the last match.
  size_t written = 0;  // The same of the target.
  for (size_t i = 0; i <= source.size(); ++i) {
    const std::optional<size_t> partner = i < source.size() ? partners[i] : target.size();
    if (!partner) continue;
    if (i < source.size()) edits[i][0] = sign_for(source[i], target[*partner]).value();
    const std::string inserted = to_utf8(target.substr(written, *partner - written));
    if (i == 0) {
      edits[0].insert(0, inserted);
    } else {
      edits[std::min(gap, i - 1)] += inserted;
    }
    gap = i + 1;
    written = *partner + 1;
  }
  return edits;
}

void append_edited(std::string& text, char32_t character, std::string_view edit) {
  for (const char byte : edit) {
    if (!is_edit_sign(static_cast<unsigned char>(byte))) {
      text += byte;
    } else if (byte != kDeletes) {
      append_utf8(text, byte == kKeeps    ? character
                        : byte == kLowers ? lower_case(character)
                                          : upper_case(character));
    }
  }
}

}  // namespace xtrain
