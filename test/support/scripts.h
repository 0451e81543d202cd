#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "xtrain/base/random.h"

namespace xtrain::test {

// One grapheme, or a few, in two canonically equivalent spellings, written out from Unicode's
// tables.
struct Letters {
  std::string_view composed;
  std::string_view other = composed;
};

// None begins with a mark, so they keep their spelling side by side.
constexpr auto kLettersOfManyScripts = std::to_array<Letters>({
    {"a"},
    {"th"},
    {"K"},
    {"7"},
    {"?"},
    {"_"},
    {"'"},
    {"’"},
    {"\""},
    {"<s>"},
    {"</s>"},
    {"<unk>"},
    {"\u00E9", "e\u0301"},              // French
    {"\u1EB9\u0301", "e\u0323\u0301"},  // Yoruba
    {"\u1EC7", "e\u0302\u0323"},        // Vietnamese, its marks as typed
    {"ɛ\u0300"},
    {"ɲ"},  // Bambara
    {"\u0439", "\u0438\u0306"},
    {"ж"},                                         // Russian
    {"\u03AC", "\u1F71"},                          // Greek, with an oxia
    {"\u05D1\u05B0\u05BC", "\u05D1\u05BC\u05B0"},  // Hebrew, the dagesh first
    {"می\u200Cخ"},
    {"ﷲ"},
    {"\u0622", "\u0627\u0653"},  // Persian and Arabic
    {"\u091C\u093C", "\u095B"},
    {"ශ්\u200Dර"},
    {"น้ำ"},  // Hindi, Sinhala and Thai
    {"\uD55C", "\u1112\u1161\u11AB"},
    {"ㅋ"},  // Korean
    {"\u304C", "\u304B\u3099"},
    {"ｶ"},
    {"猫"},
    {"𠮷"},  // Japanese and Chinese
    {"，"},
    {"？"},
    {"（"},
    {"Ａ"},
    {"…"},
    {"²"},
    {"½"},
    {"™"},
    {"ﬁ"},
    {"º"},
    {"1\u00A00"},
    {"b\u202F!"},
    {"我\u3000你"},
    {"c\td"},
    {"f\u2028g"},
    {"h\u00ADi"},
    {"j\u200Bk"},
    {"l\u200Fm"},
    {"👩\u200D🔬"},
    {"▁"},
    {"▅"},
    {"⁇"},
    {"\uFFFD"},
    {"\uFDD0"},  // What tokenizers use themselves
});

// The same lines in NFC and in the other spellings.
struct ManyScripts {
  explicit ManyScripts(uint64_t seed, int lines = 120) {
    Random random(seed);
    for (int line = 0; line < lines; ++line) {
      composed.emplace_back();
      other.emplace_back();
      for (uint64_t left = 1 + random.below(10); left > 0; --left) {
        const Letters& letters =
            kLettersOfManyScripts.at(random.below(kLettersOfManyScripts.size()));
        const std::string_view space = left > 1 && random.below(2) == 0 ? " " : "";
        composed.back().append(letters.composed).append(space);
        other.back().append(letters.other).append(space);
      }
    }
  }

  std::vector<std::string> composed;
  std::vector<std::string> other;
};

}  // namespace xtrain::test
