#include "test/reports/reporting.h"

namespace xtrain::test {
namespace {

std::string diff_page(const ReportedSentences& sentences, std::string_view arguments = "") {
  const Scratch scratch;
  reporter("ReferenceDiffReporter", scratch.path(), arguments)->report(sentences);
  return scratch.read("charcut.html");
}

TEST(ReferenceDiffReporter, MarksDifferencesAndSumsCosts) {
  const ReportedSentences sentences{translated("walked", "talking"),
                                    translated(" red<houses", "houses&red")};
  EXPECT_THAT(diff_page(sentences),
              AllOf(HasSubstr("<del>w</del>alk<del>ed</del>"), HasSubstr("cost 53.8% (7/13)"),
                    HasSubstr("<mark>red</mark><del>&#60;</del>houses"),
                    HasSubstr("houses<ins>&#38;</ins><mark>red</mark>"),
                    HasSubstr("cost 25.0% (5/20)"), HasSubstr("Total cost 36.4% (12/33)")));
  EXPECT_THAT(diff_page(sentences, "match_size: 4"), HasSubstr("Total cost 63.6% (21/33)"));
}

TEST(ReferenceDiffReporter, AddsNoWhiteSpaceToALine) {
  EXPECT_THAT(diff_page({translated("red<houses", "houses&red")}),
              AllOf(HasSubstr("\"><mark>red</mark><del>&#60;</del>houses</dd>"),
                    HasSubstr("\">houses<ins>&#38;</ins><mark>red</mark></dd>")));
}

TEST(ReferenceDiffReporter, CanDivideByTheOutputAlone) {
  const ReportedSentences sentences{translated("walked", "talking"), translated("no", "certainly"),
                                    translated("", "yes")};
  EXPECT_THAT(diff_page(sentences, "alt_norm: true"),
              AllOf(HasSubstr("(7/12)"), HasSubstr("(4/4)"), HasSubstr("(3/3)"),
                    HasSubstr("Total cost 73.7% (14/19)")));
}

}  // namespace
}  // namespace xtrain::test
