#include "xtrain/formats/conllu.h"

#include "test/support/scratch.h"
#include "xtrain/base/strings.h"

namespace xtrain::test {
namespace {

constexpr std::string_view kRichSentence =
    "# newdoc id = d1\n"
    "# sent_id = s1\n"
    "# text = Vámonos, 10 000 _ #\n"
    "1-2\tVámonos\t_\t_\t_\t_\t_\t_\t_\tSpaceAfter=No\n"
    "1\tVamos\tir\tVERB\t_\tMood=Imp\t0\troot\t0:root\t_\n"
    "2\tnos\tyo\tPRON\t_\t_\t1\tobj\t1:obj\t_\n"
    "3\t,\t,\tPUNCT\t_\t_\t4\tpunct\t4:punct\t_\n"
    "3.1\tson\tser\tAUX\t_\t_\t_\t_\t4:cop\t_\n"
    "4\t10 000\t10 000\tNUM\t_\t_\t1\tconj\t1:conj\tNERx=O|NER=B-NUM|Gloss=a=b\n"
    "5\t_\t_\tSYM\t_\t_\t4\tdep\t4:dep\t_\n"
    "6\t#\t#\tSYM\t_\t_\t4\tdep\t4:dep\t_\n"
    "6.1\tya\t_\t_\t_\t_\t_\t_\t1:advmod\t_";

std::string row(std::string_view id, std::string_view head = "0") {
  return fmt::format("\n{}\tw\t_\t_\t_\t_\t{}\tdep\t_\t_", id, head);
}

// The first of `rows` is on line 11.
std::string conllu_fault(const std::string& rows) {
  return error_of(
      [&] { at_record("f", 10, [&] { return heads_of(parse_conll("# sent_id = s1" + rows)); }); });
}

}  // namespace

TEST(Conllu, WritesBackEveryLine) {
  EXPECT_EQ(join_lines(parse_conll(kRichSentence).lines()), std::string(kRichSentence) + "\n");
}

TEST(Conllu, RangesAndEmptyNodesAreNotWords) {
  const Sentence sentence = parse_conll(kRichSentence);
  EXPECT_THAT(heads_of(sentence), ElementsAre(0, 1, 4, 1, 4, 4));
  EXPECT_EQ(sentence.get(3, "form"), "10 000");
  EXPECT_EQ(sentence.get(4, "form"), "_");
  EXPECT_EQ(sentence.words[3].line, 8);
}

TEST(Conllu, TokensSpellTheText) {
  using testing::FieldsAre;
  const Sentence sentence = parse_conll(kRichSentence);
  EXPECT_THAT(surface_tokens(sentence),
              ElementsAre(FieldsAre("Vámonos", 0, 2, false), FieldsAre(",", 2, 1, true),
                          FieldsAre("10 000", 3, 1, true), FieldsAre("_", 4, 1, true),
                          FieldsAre("#", 5, 1, true)));
  EXPECT_EQ(running_text(sentence), "Vámonos, 10 000 _ # ");
}

TEST(Conllu, FindsCommentsByKey) {
  const Sentence sentence = parse_conll(kRichSentence);
  EXPECT_EQ(sentence.comment("text"), "Vámonos, 10 000 _ #");
  EXPECT_EQ(sentence.comment("sent"), std::nullopt);
  EXPECT_TRUE(starts_paragraph(sentence));
  EXPECT_TRUE(starts_paragraph(parse_conll("# newpar" + row("1"))));
  EXPECT_FALSE(starts_paragraph(parse_conll("# text = newpar" + row("1"))));
}

TEST(Conllu, OtherColumnNamesAreAttributesOfMisc) {
  Sentence sentence = parse_conll(kRichSentence);
  EXPECT_EQ(sentence.get(3, "NER"), "B-NUM");
  EXPECT_EQ(sentence.get(3, "Gloss"), "a=b");
  EXPECT_EQ(sentence.get(0, "NER"), "_");
  sentence.set(3, "NER", "O");
  EXPECT_EQ(sentence.get(3, "misc"), "NERx=O|NER=O|Gloss=a=b");
  sentence.set(0, "NER", "O");
  EXPECT_EQ(sentence.get(0, "misc"), "NER=O");
  sentence.set(0, "NER", "_");
  EXPECT_EQ(sentence.get(0, "misc"), "_");
}

TEST(Conllu, BuildsASentenceFromTokens) {
  Sentence sentence = empty_conll_sentence();
  add_token(sentence, "Ja", {}, false);
  add_token(sentence, ",", {}, true);
  add_token(sentence, "im", std::vector<std::string>{"in", "dem"}, true);
  add_comments(sentence, 7, true);
  EXPECT_THAT(sentence.lines(),
              ElementsAre("# newpar", "# sent_id = 7", "# text = Ja, im",
                          "1\tJa\t_\t_\t_\t_\t_\t_\t_\tSpaceAfter=No",
                          "2\t,\t_\t_\t_\t_\t_\t_\t_\t_", "3-4\tim\t_\t_\t_\t_\t_\t_\t_\t_",
                          "3\tin\t_\t_\t_\t_\t_\t_\t_\t_", "4\tdem\t_\t_\t_\t_\t_\t_\t_\t_"));
  EXPECT_THAT(heads_of(sentence), ElementsAre());
}

TEST(Conllu, ForgivesWhiteSpaceAtTheEndOfARow) {
  for (const char* end : {"\t", " "}) {
    EXPECT_EQ(parse_conll("#" + row("1") + end).lines(), parse_conll("#" + row("1")).lines());
  }
}

TEST(Conllu, ConllXMayHaveSpacesEightColumnsAndSeveralRoots) {
  const Sentence sentence = parse_conll("1 a _ N N _ 0 ROOT\n2  b _ V V _ 0 ROOT", Conll::x);
  EXPECT_THAT(heads_of(sentence), ElementsAre(0, 0));
  EXPECT_THAT(sentence.lines(), ElementsAre("1 a _ N N _ 0 ROOT", "2 b _ V V _ 0 ROOT"));
  EXPECT_EQ(parse_conll(kRichSentence, Conll::x).lines(), parse_conll(kRichSentence).lines());
}

TEST(Conllu, IsToldFromTextByItsIds) {
  for (const char* line : {"1\ta", "1-2\ta", "0.1\ta"}) EXPECT_TRUE(looks_like_conll(line)) << line;
  for (const char* line : {"", "1", "1 a", "a\t1"}) EXPECT_FALSE(looks_like_conll(line)) << line;
}

TEST(Conllu, FaultsNameTheLineAndTheSentence) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {row("1") + "\n2\tw\t_", "12: expected 10 columns with tabs between them, got 3"},
      {row("1") + "\tmore", "11: expected 10 columns with tabs between them, got 11"},
      {"\n1 w _ _ _ _ 0 dep _ _", "11: expected 10 columns with tabs between them, got 1"},
      {row("1", ""), "11: the column head is empty; write _ for no value"},
      {row("1") + row("3"), "12: expected word 2, got the id '3'"},
      {row("one"), "11: expected word 1, got the id 'one'"},
      {row("1") + row("1"),
       "12: expected word 2, got the id '1'; a blank line must end each sentence"},
      {row("2-3"), "11: the range 2-3 does not fit before word 1"},
      {row("1-1"), "11: the range 1-1 does not fit before word 1"},
      {row("1-2") + row("1") + row("2-3"), "13: the range 2-3 does not fit before word 2"},
      {row("1-2") + row("1"), "11: this multiword token reaches past the last word"},
      {row("1") + row("2", "3"), "12: the head '3' is out of range: expected 0 to 2"},
      {row("1", "-1"), "11: the head '-1' is out of range: expected 0 to 1"},
      {row("1", "1"), "11: the heads form a cycle through word 1"},
      {row("1", "2") + row("2", "3") + row("3", "2"), "12: the heads form a cycle through word 2"}};
  for (const auto& [rows, fault] : cases) {
    EXPECT_EQ(conllu_fault(rows), "f:" + fault + " (sentence s1)");
  }
}

TEST(Conllu, TakesAVeryDeepTree) {
  constexpr int kWords = 1200;
  std::string record = "# a chain";
  for (int id = 1; id <= kWords; ++id) {
    record += row(std::to_string(id), std::to_string(id < kWords ? id + 1 : 0));
  }
  EXPECT_THAT(heads_of(parse_conll(record)), testing::SizeIs(kWords));
}

TEST(Conllu, PutsNoSpaceAfterAChineseSentenceThatEndsInAQuote) {
  const Sentence sentence =
      parse_conll("# text = 好”\n1\t好\t_\t_\t_\t_\t_\t_\t_\t_\n2\t”\t_\t_\t_\t_\t_\t_\t_\t_");
  EXPECT_FALSE(spaced_tokens(sentence).back().space_after);
}

}  // namespace xtrain::test
