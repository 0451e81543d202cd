#include "xtrain/text/sentence_breaks.h"

#include "test/support/scratch.h"

namespace xtrain::test {

TEST(SentenceBreaks, FollowTheMarksOfEachScript) {
  EXPECT_THAT(split_sentences(" Dogs bark.  \"Do cats?\" No! "),
              ElementsAre("Dogs bark.", "\"Do cats?\"", "No!"));
  EXPECT_THAT(split_sentences("猫が寝る。犬は？走る"), ElementsAre("猫が寝る。", "犬は？", "走る"));
  EXPECT_THAT(split_sentences("वह सोता है। मैं नहीं।"), ElementsAre("वह सोता है।", "मैं नहीं।"));
  EXPECT_THAT(split_sentences("هل نمت؟ نعم."), ElementsAre("هل نمت؟", "نعم."));
  EXPECT_THAT(split_sentences("ሰላም ነው። ደህና"), ElementsAre("ሰላም ነው።", "ደህና"));
  EXPECT_THAT(split_sentences("Ọmọ náà sùn. Ẹ kú àárọ̀."),
              ElementsAre("Ọmọ náà sùn.", "Ẹ kú àárọ̀."));
  EXPECT_THAT(split_sentences("  "), testing::IsEmpty());
}

TEST(SentenceBreaks, PassOverAbbreviationsInitialsAndOrdinals) {
  for (const char* one : {"Mr. Smith saw Dr. J. Doe.", "Am 3. Mai kamen z. B. Hunde bzw. Katzen.",
                          "It costs 3.50 in e.g. Oslo.", "Пришёл А. С. Пушкин."}) {
    EXPECT_THAT(split_sentences(one), ElementsAre(one));
  }
  EXPECT_THAT(split_sentences("We went out. It was 1984. Then not."), testing::SizeIs(3));
}

TEST(SentenceBreaks, HalveATextWhereItHurtsLeast) {
  using testing::Pair;
  EXPECT_THAT(split_in_half("one two, three four five"), Pair("one two,", "three four five"));
  EXPECT_THAT(split_in_half("pay 1,000 crowns"), Pair("pay 1,000", "crowns"));
  EXPECT_THAT(split_in_half("猫が、寝ていると"), Pair("猫が、", "寝ていると"));
  EXPECT_THAT(split_in_half("e\u0301e\u0301"), Pair("e\u0301", "e\u0301"));
  EXPECT_THAT(split_in_half("e\u0301"), Pair("e\u0301", ""));
}

}  // namespace xtrain::test
