#include <cmath>

#include "test/reports/reporting.h"

namespace xtrain::test {
namespace {

const ReportedSentence kAttended{.source = "猫 <b>",
                                 .output = "cat",
                                 .source_tokens = {"猫", "<b>", "</s>"},
                                 .output_tokens = {"cat", "</s>"},
                                 .attention = {{0.75, 0.25, 0}, {NAN, 0, 1}}};

TEST(AttentionReporter, DrawsACellForEachVisibleWeight) {
  const Scratch scratch;
  reporter("AttentionReporter", scratch.path())->report(ReportedSentences{kAttended});
  EXPECT_THAT(scratch.read("attention.html"),
              AllOf(HasSubstr("猫 &#60;b&#62;"), HasSubstr("src=\"img/attention.1.svg\""),
                    Not(HasSubstr("Reference"))));
  // The labels, four letters wide, take 4 × 8 + 16 pixels; a cell takes 24.
  EXPECT_THAT(
      scratch.read("img/attention.1.svg"),
      AllOf(testing::ContainsRegex("x=\"48\" y=\"48\"[^>]*\"0.75\"><title>cat, 猫: 0.75"),
            testing::ContainsRegex("x=\"72\" y=\"48\"[^>]*\"0.25\"><title>cat, &#60;b&#62;: "),
            testing::ContainsRegex("x=\"96\" y=\"72\"[^>]*\"1.00\""), Not(HasSubstr("0.00")),
            Not(HasSubstr("nan")), Not(HasSubstr("</s>"))));
}

TEST(AttentionReporter, NumbersThePositionsOfAShortenedSource) {
  const Scratch scratch;
  ReportedSentence sentence = kAttended;
  sentence.attention = {{1, 0}, {0, 1}};
  reporter("AttentionReporter", scratch.path())->report(ReportedSentences{sentence});
  EXPECT_THAT(scratch.read("img/attention.1.svg"),
              AllOf(HasSubstr(">2</text>"), Not(HasSubstr(">3</text>")), Not(HasSubstr("猫"))));
}

TEST(AttentionReporter, StopsAtItsLimitAndRemovesOnlyItsOwnOldImages) {
  const Scratch scratch;
  const ReportedSentences three(3, kAttended);
  const auto all =
      reporter("AttentionReporter", scratch.path(), "report_name: 'a b', max_num_sents: null");
  all->report(three);
  EXPECT_EQ(files_in(scratch / "img").size(), 3);

  const Path other = scratch.write("img/other.3.svg", "");
  const auto one =
      reporter("AttentionReporter", scratch.path(), "report_name: 'a b', max_num_sents: 1");
  EXPECT_EQ(one->attention_wanted(), 1);
  one->report(three);
  EXPECT_THAT(files_in(scratch / "img"), ElementsAre(scratch / "img/a b.1.svg", other));
  EXPECT_THAT(scratch.read("a b.html"),
              AllOf(HasSubstr("1 of 3 sentences"), HasSubstr("img/a%20b.1.svg"),
                    Not(HasSubstr("Sentence 2"))));
}

TEST(AttentionReporter, WarnsOfAModelWithoutAttention) {
  const Scratch scratch;
  const auto plain = reporter("AttentionReporter", scratch.path());
  EXPECT_THAT(log_of([&] { plain->report(ReportedSentences{translated("a", "b")}); }),
              HasSubstr("the model gave no attention weights"));
}

TEST(AttentionReporter, RefusesAPathAsItsName) {
  EXPECT_THAT(error_of([] { reporter("AttentionReporter", "out", "report_name: a/b"); }),
              HasSubstr("must be a file name"));
}

}  // namespace
}  // namespace xtrain::test
