#include "test/support/toy_language.h"

#include <array>

#include "xtrain/base/random.h"

namespace xtrain::test {

Grid toy_translations(int count, uint64_t seed) {
  using Words = std::vector<std::array<std::string, 2>>;
  const Words nouns{{"chien", "wulu"}, {"chat", "jakuma"}, {"homme", "cɛ"},     {"femme", "muso"},
                    {"enfant", "den"}, {"maison", "so"},   {"poisson", "jɛgɛ"}, {"Kayes", "Kayes"}};
  const Words adjectives{{"grand", "belebele"}, {"petit", "fitini"}, {"noir", "finman"}};
  const Words verbs{{"voit", "ye"}, {"mange", "dun"}, {"aime", "kanu"}, {"cherche", "ɲini"}};
  Random random(seed);
  const auto pick = [&](const Words& words) { return words[random.below(words.size())]; };
  Grid rows{{"fr", "bam"}};
  while (std::ssize(rows) <= count) {
    const auto subject = pick(nouns);
    const auto verb = pick(verbs);
    const auto adjective = pick(adjectives);
    const auto object = pick(nouns);
    rows.push_back({fmt::format("{} {} {} {}.", subject[0], verb[0], adjective[0], object[0]),
                    fmt::format("{} {} {} {}.", subject[1], verb[1], object[1], adjective[1])});
  }
  return rows;
}

Grid toy_inflections(int count, uint64_t seed) {
  constexpr std::array kConsonants{"k", "t", "ş", "m", "b", "ç"};
  constexpr std::array kVowels{"a", "ı", "u", "e", "i", "ü"};
  Random random(seed);
  Grid rows{{"lemma", "form", "features"}};
  while (std::ssize(rows) <= count) {
    std::string lemma;
    size_t vowel = 0;
    for (uint64_t syllables = 1 + random.below(3); syllables > 0; --syllables) {
      lemma += kConsonants.at(random.below(kConsonants.size()));
      lemma += kVowels.at(vowel = random.below(kVowels.size()));
    }
    const std::string harmony = vowel < 3 ? "a" : "e";
    const bool is_plural = random.below(2) == 0;
    const bool is_locative = random.below(2) == 0;
    rows.push_back({lemma,
                    fmt::format("{}{}{}", lemma, is_plural ? "l" + harmony + "r" : "",
                                is_locative ? "d" + harmony : ""),
                    fmt::format("N;{};{}", is_locative ? "LOC" : "NOM", is_plural ? "PL" : "SG")});
  }
  return rows;
}

std::string column_text(const Grid& rows, size_t column) {
  std::string text;
  for (const auto& row : std::span(rows).subspan(1)) text += row.at(column) + "\n";
  return text;
}

}  // namespace xtrain::test
