#include "xtrain/lexicon/shortlist.h"

#include <gmock/gmock.h>

#include "xtrain/base/error.h"

namespace xtrain::test {

// 2, 3 and 4 translate as 12, 13 and 14. Every target also has 9, which translates nothing.
TEST(Shortlist, HasTheCommonestTokensAndEachSourceTokensTranslations) {
  const std::vector<Shortlist::Pair> pairs{
      {{2, 3}, {9, 12, 13}}, {{3, 4}, {9, 13, 14}}, {{4, 2}, {9, 14, 12}}, {{}, {9}}};
  const std::string table = Shortlist::learn(pairs);
  const Shortlist one_each(table, 1, 100, false);
  EXPECT_THAT(one_each.for_source(Tokens{4, 2}), testing::ElementsAre(kEndToken, 9, 12, 14));
  EXPECT_THAT(one_each.for_source(Tokens{70}), testing::ElementsAre(kEndToken, 9));
  EXPECT_THAT(Shortlist(table, 1, 100, true).for_source(Tokens{70, 3}),
              testing::ElementsAre(kEndToken, 3, 9, 13, 70));
  EXPECT_THROW(Shortlist(table, 1, 14, false), InputError);
}

TEST(Shortlist, KeepsTheEarlierTableInFineTuning) {
  const std::vector<Shortlist::Pair> pairs{{{0}, {7}}};
  EXPECT_EQ(Shortlist::learn(pairs, "5 7 6\n4\n\n3\n"), "7 5 6\n7 4\n\n3\n");
}

}  // namespace xtrain::test
