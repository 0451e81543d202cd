#include "test/error_page/pages.h"

namespace xtrain::test {
namespace {

// The marked sentences as text, with a star after the label of each wrong span.
std::vector<std::string> entity_lines(const std::string& page) {
  std::vector<std::string> lines = all_in(page, "<p class=\"entities\">([^]*?)</p>");
  for (std::string& line : lines) {
    line = std::regex_replace(line, std::regex("title=\"[^\"]+\">\\]<bdi>(\\w+)"), ">]$1*");
    line = replace_all(trim(std::regex_replace(line, std::regex("<[^>]*>"), "")), "\n", " ");
  }
  return lines;
}

TEST(PhraseErrors, AreCountedByLabelAndLength) {
  const std::string page =
      errors_by({"brackets"}, "(S (N x))\n(ROOT (S (XP (D a) (V b)) (V c) (. .)))",
                "(S (N x))\n(ROOT (S (NP-SBJ (D a) (N b)) (VP (V c) (. .))))");
  EXPECT_THAT(table_in(page, "Label"),
              ElementsAre("S 2 2 100.0% 100.0% 100.0%", "NP 1 0 - 0.0% 0.0%", "VP 1 0 - 0.0% 0.0%",
                          "XP 0 1 0.0% - 0.0%"));
  EXPECT_THAT(table_in(page, "Span length"),
              ElementsAre("1 2 1 100.0% 50.0% 66.7%", "2 1 1 0.0% 0.0% 0.0%",
                          "3 1 1 100.0% 100.0% 100.0%"));
  EXPECT_THAT(table_in(page, "Sentence length"), ElementsAre("1–10 4 3 66.7% 50.0% 57.1%"));
  EXPECT_THAT(table_in(page, "Labels: reference"), ElementsAre("NP XP 1 2"));
  EXPECT_THAT(table_in(page, "Tags: reference"), ElementsAre("N V 1 2"));
  EXPECT_THAT(faults_in(page),
              ElementsAre("label output: XP", "span output: no such span", "tag output: V",
                          "label reference: NP-SBJ", "tag reference: N"));
  EXPECT_THAT(all_in(page, "<summary>Sentence (.*)</small>"),
              ElementsAre("2 <small><bdi></bdi> 2 errors"));
}

TEST(PhraseErrors, DrawEachLabelAboveTheMiddleOfItsChildren) {
  const std::string page = errors_by({"brackets"}, "(())", "(S (A (T a) (T b)) (T c))");
  const std::vector<int> x = word_places(page);
  ASSERT_EQ(x.size(), 3);
  const int inner = (x[0] + x[1]) / 2;
  EXPECT_THAT(all_in(page, "<text x=\"(.*)</text>"),
              ElementsAre(fmt::format("{}\" y=\"14\">S", (inner + x[2]) / 2),
                          fmt::format("{}\" y=\"42\">A", inner)));
  EXPECT_THAT(page, HasSubstr("was not parsed"));
}

TEST(PhraseErrors, HaveNoTableOfLabelsIfThoseAreNotCompared) {
  const std::string page = errors_by({"brackets_unlabelled"}, "(A (T a))", "(B (T a))");
  EXPECT_THAT(table_in(page, "Label"), testing::IsEmpty());
  EXPECT_THAT(page, HasSubstr("errors in 0 of 1 sentence"));
}

TEST(EntityErrors, AreCountedByTypeAndMarkedInTheText) {
  const std::string output = "Bank B-ORG\nof I-ORG\nOslo I-ORG|B-PER\nand O\nAnn B-PER\nLee O";
  const std::string reference =
      "Bank B-ORG\nof I-ORG\nOslo I-ORG|B-LOC\nand O\nAnn B-PER\nLee I-PER";
  const std::string page = errors_by({"span_f1"}, output, reference);
  EXPECT_THAT(
      table_in(page, "Type"),
      ElementsAre("PER 1 2 0.0% 0.0% 0.0%", "ORG 1 1 100.0% 100.0% 100.0%", "LOC 1 0 - 0.0% 0.0%"));
  EXPECT_THAT(
      table_in(page, "Span length"),
      ElementsAre("1 1 2 0.0% 0.0% 0.0%", "2 1 0 - 0.0% 0.0%", "3 1 1 100.0% 100.0% 100.0%"));
  EXPECT_THAT(table_in(page, "Types: reference"), ElementsAre("LOC PER 1 1"));
  EXPECT_THAT(entity_lines(page), ElementsAre("[Bank of [Oslo]LOC*]ORG and [Ann Lee]PER*",
                                              "[Bank of [Oslo]PER*]ORG and [Ann]PER* Lee"));
  EXPECT_THAT(table_in(errors_by({"!SpanF1Evaluator {type: LOC}"}, output, reference), "Type"),
              ElementsAre("LOC 1 0 - 0.0% 0.0%"));
}

TEST(ErrorPage, HasAPartForEachKindOfAnnotation) {
  const std::string row = "1\tAnn\t_\tX\t_\t_\t0\troot\t_\tNE=B-PER";
  const std::string page = errors_by({"!SpanF1Evaluator {attribute: NE}", "las", "uas"}, row, row);
  EXPECT_THAT(all_in(page, "<h2>(\\w+)</h2>"), ElementsAre("Dependencies", "Entities"));
  EXPECT_THAT(
      error_of([] { expect_metric_with_page(std::array{scoring::build_evaluator("smatch")}); }),
      HasSubstr("a report needs a metric of trees, tags or entities"));
}

TEST(ErrorPage, KeepsMarkupInSpansAsText) {
  for (const std::string& page : {errors_by({"brackets"}, "(<q> (<u> <i>))", "(\"><s> (<a> <i>))"),
                                  errors_by({"span_f1"}, "<i> B-<q>", "<i> B-\"><s>")}) {
    EXPECT_THAT(page, AllOf(HasSubstr("&#60;i&#62;"), HasSubstr("&#34;&#62;&#60;s&#62;")));
    EXPECT_THAT(all_in(page, "<([iqusa])>"), testing::IsEmpty());
  }
}

}  // namespace
}  // namespace xtrain::test
