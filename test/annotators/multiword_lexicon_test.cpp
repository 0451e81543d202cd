#include "xtrain/annotators/multiword_lexicon.h"
#include "test/support/scratch.h"

namespace xtrain::test {

TEST(MultiwordLexicon, DividesKnownTokensAndThoseThatEndAlike) {
  using Words = std::vector<std::string>;
  const MultiwordLexicon lexicon(Words{MultiwordLexicon::entry("John's", Words{"John", "'s"}),
                                       MultiwordLexicon::entry("au", Words{"à", "le"}),
                                       MultiwordLexicon::entry("au", Words{"à", "les"}),
                                       MultiwordLexicon::entry("Don't", Words{"Do", "n't"})});
  EXPECT_THAT(lexicon.words_of("DON'T"), ElementsAre("DO", "N'T"));
  EXPECT_THAT(lexicon.words_of("Au"), ElementsAre("À", "le"));
  EXPECT_THAT(lexicon.words_of("McCoy's"), ElementsAre("McCoy", "'s"));
  EXPECT_THAT(lexicon.words_of("beau"), ElementsAre("beau"));
  EXPECT_THAT(lexicon.words_of("'s"), ElementsAre("'s"));
}

}  // namespace xtrain::test
