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
  EXPECT_THAT(sentence.labels("upos"), ElementsAre("VERB", std::nullopt, std::nullopt));
  EXPECT_THAT(sentence.labels("lemma"), ElementsAre(std::nullopt, "_", "we"));
  EXPECT_THAT(sentence.labels("feats"), ElementsAre("_", std::nullopt, "Case=Acc"));
  EXPECT_THAT(sentence.labels("NER"), ElementsAre("_", "_", "O"));
  EXPECT_EQ(find_attribute("NER=|A=b", "NER"), kNoValue);
  EXPECT_THAT(sentence.arcs(), ElementsAre(Arc{0, "root"}, std::nullopt, Arc{1}));
  EXPECT_THAT(heads_of(sentence), ElementsAre());
  EXPECT_EQ(sentence.enhanced_arcs(), std::nullopt);
  EXPECT_THAT(sentence_of("1 a _ _ _ A=b _ _ _ _\n2 b _ _ _ _ _ _ _ _").labels("feats"),
              ElementsAre("A=b", "_"));
}

TEST(Annotation, SpansAreReadOffLabels) {
  const Sentence sentence = sentence_of(
      "1 Ìbàdàn _ _ _ _ _ _ _ NER=B-LOC\n2 Wọlé _ _ _ _ _ _ _ NER=B-PER\n"
      "3 Ṣóyínká _ _ _ _ _ _ _ NER=I-PER\n4 dé _ _ _ _ _ _ _ _");
  EXPECT_THAT(sentence.spans("NER"), ElementsAre(Span{0, 1, "LOC"}, Span{1, 3, "PER"}));
}

TEST(Annotation, EnhancedArcsJoinWordsAndEmptyNodes) {
  const std::string rows = "1 o _ _ _ _ 0 root 0:root|1.1:nmod:poss _\n1.1 x _ _ _ _ _ _ ";
  const Sentence sentence = sentence_of(rows + "1:conj _");
  EXPECT_THAT(sentence.enhanced_arcs().value(),
              ElementsAre(EnhancedArc{{1}, {0}, "root"}, EnhancedArc{{1}, {1, 1}, "nmod:poss"},
                          EnhancedArc{{1, 1}, {1}, "conj"}));
  for (const char* deps : {"2:conj", "1.2:conj", "conj", "1"}) {
    const Sentence faulty = sentence_of(rows + deps + " _");
    EXPECT_THAT(error_of([&] { at_record("f", 1, [&] { return faulty.enhanced_arcs(); }); }),
                HasSubstr(fmt::format(
                    "f:2: expected a node and a relation in DEPS, as in 2:obj, got '{}'", deps)));
  }
}

TEST(Annotation, IsErasedFromEveryKindOfLine) {
  Sentence sentence =
      sentence_of("#a\n1 go go VERB _ _ 0 root 0:root A=b|C=d\n1.1 x y X _ _ _ _ 1:dep A=b");
  erase_annotation(sentence, [](std::string_view name) { return name == "deps" || name == "A"; });
  EXPECT_EQ(replace_all(join_lines(sentence.lines()), "\t", " "),
            "#a\n1 go go VERB _ _ 0 root _ C=d\n1.1 x y X _ _ _ _ _ _\n");
}

}  // namespace xtrain::test
