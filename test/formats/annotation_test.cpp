#include "xtrain/formats/annotation.h"

#include "test/support/scratch.h"
#include "xtrain/base/strings.h"
#include "xtrain/formats/conllu.h"

namespace xtrain::test {
namespace {

Sentence sentence_of(std::string_view rows) { return parse_conll(replace_all(rows, " ", "\t")); }

}  // namespace

TEST(Annotation, AnUnderscoreIsNoneUnlessTheFormatMakesItAValue) {
  const Sentence sentence = sentence_of(
      "1 go _ VERB\u00A0 _ _ 0 root _ _\n2 _ _ _ _ _ _ _ _ _\n3 us we _ _ Case=Acc 1 _ _ NER=O");
  EXPECT_EQ(sentence.get(0, "upos"), "VERB");
  EXPECT_THAT(annotated_words(sentence, "upos"), ElementsAre(true, false, false));
  EXPECT_THAT(annotated_words(sentence, "lemma"), ElementsAre(false, true, true));
  EXPECT_THAT(annotated_words(sentence, "feats"), ElementsAre(true, false, true));
  EXPECT_THAT(annotated_words(sentence, "NER"), ElementsAre(true, true, true));
  EXPECT_EQ(find_attribute("NER=|A=b", "NER"), kNoValue);
  EXPECT_THAT(annotated_heads(sentence), ElementsAre(0, kUnannotatedHead, 1));
  EXPECT_THAT(heads_of(sentence), ElementsAre());
  EXPECT_THAT(annotated_words(sentence_of("1 a _ _ _ A=b _ _ _ _\n2 b _ _ _ _ _ _ _ _"), "feats"),
              ElementsAre(true, true));
}

TEST(Annotation, IsErasedFromEveryKindOfLine) {
  Sentence sentence =
      sentence_of("#a\n1 go go VERB _ _ 0 root 0:root A=b|C=d\n1.1 x y X _ _ _ _ 1:dep A=b");
  erase_annotation(sentence, [](std::string_view name) { return name == "deps" || name == "A"; });
  EXPECT_EQ(replace_all(join_lines(sentence.lines()), "\t", " "),
            "#a\n1 go go VERB _ _ 0 root _ C=d\n1.1 x y X _ _ _ _ _ _\n");
}

}  // namespace xtrain::test
