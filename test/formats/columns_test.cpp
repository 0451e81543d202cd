#include "xtrain/formats/columns.h"

#include "test/support/scratch.h"
#include "xtrain/base/strings.h"

namespace xtrain::test {
namespace {

Sentence table(std::string_view record, Labels labels = Labels::required,
               const Sentence::Columns& columns = {"form", "pos", "ner"}) {
  return parse_columns(record, std::make_shared<const Sentence::Columns>(columns), labels);
}

std::string table_fault(const std::function<void()>& work) {
  return error_of([&] { at_record("f", 10, work); });
}

}  // namespace

TEST(Columns, SplitAtTabsOrElseAtSpaces) {
  EXPECT_THAT(split_columns("New York\tB-LOC "), ElementsAre("New York", "B-LOC"));
  EXPECT_THAT(split_columns(" York   B-LOC\t"), ElementsAre("York", "B-LOC"));
}

TEST(Columns, WriteBackEveryLine) {
  for (const std::string record :
       {"New York\tN\tB-LOC\n_\tX\tO", "# X O\n1-2 NUM O", "-DOCSTART- -X- -X- O\nOslo N B-LOC"}) {
    EXPECT_EQ(join_lines(table(record).lines()), record + "\n");
  }
}

TEST(Columns, AHashBeforeTheWordOneIsAWord) {
  EXPECT_EQ(table("# SYM B-ORG\n1 NUM I-ORG").size(), 2);
  EXPECT_EQ(table("# SYM O\n1 NUM O\nhit N O").size(), 3);
}

TEST(Columns, CommentsAreNoWordsButHashtagsAre) {
  const auto words = [](const std::string& record, const Sentence::Columns& columns) {
    const Sentence sentence = table(record, Labels::optional, columns);
    std::string forms;
    for (size_t i = 0; i < sentence.size(); ++i) forms.append(sentence.get(i, "form")).append("|");
    return forms;
  };
  for (const std::string comment :
       {"# sent_id = 1", "# text = a\tb", "# newdoc", "# made in USA", "# two",
        "#begin document (x)", "#id=7", "# id 7\tdomain=news"}) {
    EXPECT_EQ(words(comment + "\n# O\n#rain O\nx O", {"form", "ner"}), "#|#rain|x|") << comment;
    EXPECT_EQ(words(comment + "\n1\t#\tO", {"id", "form", "ner"}), "#|") << comment;
  }
  EXPECT_EQ(words("# sym\nx noun", {"form", "pos"}), "#|x|");
  EXPECT_EQ(words("# $\nx NN", {"form", "pos"}), "#|x|");
  EXPECT_EQ(words("#\n#rain\nx", {"form", "pos"}), "#|#rain|x|");
  EXPECT_EQ(words("#rain\nNew York\nx\tO", {"form", "ner"}), "#rain|New York|x|");
}

TEST(Columns, AWordMayBeBlankAndALabelPadded) {
  for (const std::string form : {"", " ", "\u00A0", "\u3000"}) {
    for (const char* labels : {"\tX\tO\u00A0", " X \u00A0O", " X O \u00A0"}) {
      const Sentence sentence = table(form + labels);
      EXPECT_THAT(sentence.words.at(0).fields, ElementsAre(form, "X", "O"));
    }
  }
}

TEST(Columns, ADocumentMarkIsNoWord) {
  EXPECT_EQ(table("-DOCSTART- O").size(), 0);
  EXPECT_EQ(table("# X O\n_ X O").size(), 2);
}

TEST(Columns, OptionalLabelsCanBeFilledIn) {
  Sentence sentence = table("Oslo\nsleeps V", Labels::optional);
  sentence.set(0, "ner", "B-LOC");
  EXPECT_THAT(sentence.lines(), ElementsAre("Oslo _ B-LOC", "sleeps V _"));
}

TEST(Columns, FaultsNameTheLineAndTheColumns) {
  EXPECT_EQ(table_fault([] { table("a X O\nb X"); }),
            "f:11: expected 3 columns (form, pos, ner), got 2");
  EXPECT_EQ(table_fault([] { table("a X O O", Labels::optional); }),
            "f:10: expected 3 columns (form, pos, ner), got 4");
  EXPECT_EQ(table_fault([] { table("1", Labels::optional, {"id", "form", "ner"}); }),
            "f:10: expected 3 columns (id, form, ner), got 1");
  EXPECT_EQ(table_fault([] { table("a X O").get(0, "chunk"); }),
            "f:10: there is no column 'chunk' among form, pos, ner");
}

}  // namespace xtrain::test
