#include "xtrain/metrics/external.h"

#include "test/metrics/scoring.h"
#include "test/support/scratch.h"
#include "xtrain/base/strings.h"

namespace xtrain::test {
namespace {

double score_from(const std::string& command) {
  return ExternalEvaluator({.command = command})
      .evaluate(scoring::kOutput, scoring::kOneReference)
      .value;
}

TEST(ExternalEvaluator, OffersItsFilesAndThenRemovesThem) {
  const Scratch scratch;
  const std::string command = fmt::format(
      R"(cd '{}'; cat "$XTRAIN_SRC" "$XTRAIN_HYP" "$XTRAIN_REF" "$XTRAIN_REF2" > seen; echo "$XTRAIN_HYP" > path; echo 7)",
      replace_all(scratch.path().string(), "'", R"('\'')"));
  const Score score =
      ExternalEvaluator({command, "mine", false})
          .evaluate_with_sources(scoring::Lines{"s1", "s2"}, scoring::Lines{"$h1", ""},
                                 scoring::References{{"r1", "q1"}, {"r2"}});
  EXPECT_EQ(scratch.read("seen"), "s1\ns2\n$h1\n\nr1\nr2\nq1\nr2\n");
  EXPECT_FALSE(exists(Path(trim(scratch.read("path"))).parent_path()));
  EXPECT_EQ(score.text, "mine: 7");
  EXPECT_EQ(score.metric, "mine");
  EXPECT_FALSE(score.higher_is_better);
}

TEST(ExternalEvaluator, TakesTheLastNumberOfTheLastLine) {
  EXPECT_EQ(score_from(R"(printf '1\nsegment 3\tscore: 0.85\n \n')"), 0.85);
  EXPECT_EQ(score_from("echo 'score=-2.5e-1 (wmt22-comet-da, info)'"), -0.25);
  EXPECT_EQ(score_from(R"(echo '{"score": 12}')"), 12);
  EXPECT_EQ(scoring::value("!ExternalEvaluator\ncommand: awk '{ print NF }' \"${XTRAIN_HYP}\"",
                           "a b", {"a"}),
            2);
}

TEST(ExternalEvaluator, QuotesTheCommandAndItsOutputWhenItFails) {
  const auto failure = [](const std::string& command) {
    return error_of<Error>([&] { score_from(command); });
  };
  EXPECT_THAT(failure("echo 1; exit 3"),
              AllOf(HasSubstr("'echo 1; exit 3'"), HasSubstr("status 3"), HasSubstr("\n  1")));
  EXPECT_THAT(failure("echo 1; echo over"),
              AllOf(HasSubstr("no finite number"), HasSubstr("\n  over")));
  EXPECT_THAT(failure("echo 3 lines: nan"), HasSubstr("no finite number"));
  EXPECT_THAT(failure("true"), HasSubstr("output is empty"));
  EXPECT_THAT(failure("wc -l < $XTRAIN_SRC"), HasSubstr("no source lines"));
}

}  // namespace
}  // namespace xtrain::test
