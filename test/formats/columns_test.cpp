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

TEST(Columns, OnlyADocumentMarkIsNoWord) {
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
