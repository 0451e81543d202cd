#include "test/support/toy_language.h"
#include "xtrain/base/random.h"
#include "xtrain/lexicon/phrase_table.h"
#include "xtrain/text/boundaries.h"
#include "xtrain/text/label_set.h"

namespace xtrain::test {
namespace {

AlignedCorpus toy_corpus(const Grid& more = {}) {
  Grid rows = toy_translations(200, 1);
  rows.insert(rows.end(), more.begin(), more.end());
  return {kept_lines(column_text(rows, 0)), kept_lines(column_text(rows, 1))};
}

}  // namespace

TEST(WordAligner, FindsTheTrueLinksOfAToyLanguage) {
  const AlignedCorpus corpus = toy_corpus({{"", "so"}, {repeat("chat ", 151), "jakuma"}});
  ASSERT_EQ(corpus.size(), 200);
  const std::vector<WordLink> truth{{0, 0}, {1, 1}, {2, 3}, {3, 2}, {4, 4}};
  for (size_t i = 0; i < corpus.size(); ++i)
    EXPECT_TRUE(std::ranges::equal(corpus.links(i), truth)) << i;
}

TEST(PhrasesIn, AreTheSpansThatNoLinkLeaves) {
  constexpr int kWords = 5;
  const WordPair pair{{kWords, "a"}, {kWords, "b"}};
  for (uint64_t seed = 0; seed < 50; ++seed) {
    std::array places{0, 1, 2, 3, 4};
    Random(seed).shuffle(std::span<int>(places));
    std::vector<WordLink> links;
    for (int i = 0; i < kWords; ++i) links.push_back({i, places.at(i)});
    std::vector<PhraseSpan> expected;
    for (int begin = 0; begin < kWords; ++begin) {
      for (int end = begin + 1; end <= std::min(kWords, begin + 3); ++end) {
        const auto [low, high] = std::ranges::minmax(std::span(places).subspan(begin, end - begin));
        if (high - low + 1 == end - begin) expected.push_back({begin, end, low, high + 1});
      }
    }
    EXPECT_EQ(phrases_in(pair, links, 3), expected) << seed;
  }
}

TEST(PhraseTable, FallsBackFromPhrasesToWordsStemsAndCopies) {
  const PhraseTable table(PhraseTable::learn(toy_corpus()));
  const auto best = [&](std::string_view text, int place = 0) {
    const std::vector<PhraseTable::Option> options =
        table.options_at(words_and_marks_of(text), place);
    double total = 0;
    for (const PhraseTable::Option& option : options) total += option.probability;
    EXPECT_NEAR(total, 1, 1e-9);
    return std::ranges::max(options, {}, &PhraseTable::Option::probability).rendering;
  };
  EXPECT_EQ(best("noir chien").text, "wulu finman");
  EXPECT_EQ(best("CHIEN").text, "wulu");
  EXPECT_EQ(best("poissons").text, "jɛgɛ");
  EXPECT_EQ(best("à Ségou", 1).text, "Ségou");
  EXPECT_EQ(best("."), (Rendering{".", true, false}));
  EXPECT_THAT(error_of([] { PhraseTable("a\tb\n"); }), HasSubstr("damaged"));
}

}  // namespace xtrain::test
