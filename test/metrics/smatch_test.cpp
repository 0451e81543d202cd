#include <gtest/gtest.h>

#include "test/metrics/scoring.h"
#include "test/support/scratch.h"

namespace xtrain::scoring {
namespace {

Score graph_score(const std::string& evaluator, const Lines& output, const Lines& reference) {
  References references;
  for (const std::string& line : reference) references.push_back({line});
  return score(evaluator, output, references);
}

double smatch_of(const std::string& output, const std::string& reference) {
  return value("smatch", output, {reference});
}

const std::string kWantGo = "(w / want-01 :ARG0 (b / boy) :ARG1 (g / go-02 :ARG0 b))";

TEST(Smatch, SumsTriplesOverTheCorpus) {
  // The top, want-01, boy and two edges match, of 6 and 7; then the top, of 2 and 3.
  const Score result =
      graph_score("smatch", {"(x / want-01 :ARG1 (y / ball) :ARG0 (z / boy))", "(a / cat)"},
                  {"# header", "", kWantGo, "", "(a / dog :quant 2)"});
  EXPECT_DOUBLE_EQ(result.value, 2.0 * 6 / 18);
  EXPECT_EQ(result.text, "Smatch: 66.67% (P 75.00%, R 60.00%)");
}

TEST(Smatch, NormalisesAsThePackageDoes) {
  EXPECT_EQ(smatch_of(R"((a / Cat~1 :OP1 "Tom_" :op2 "a b"))", "(b / cat :op1 tom :op2 a)"), 1);
  EXPECT_EQ(smatch_of("(a / x :ARG0-of (b / y))", "(a / x :ARG0 (b / y))"), 0.75);
  EXPECT_EQ(smatch_of("(a / x :mod (b / y))", "(a / x :domain-of (b / y))"), 1);
  EXPECT_EQ(smatch_of("(a / x :mod 1 :quant-of 2)", "(a / x)"), 1);
  EXPECT_EQ(smatch_of("(a / x :r (b / y :part-of a))", "(a / x :r (b / y) :part b)"), 1);
  EXPECT_EQ(smatch_of("(a / x :r (b / y :consist-of a))", "(a / x :r (b / y) :consist b)"), 0.8);
}

TEST(Smatch, MatchesARepeatedTripleOnce) {
  const std::string twice = "(a / x :r (b / y) :r b :s 1 :s 1)";
  EXPECT_EQ(smatch_of(twice, twice), 1);
  EXPECT_DOUBLE_EQ(smatch_of(twice, "(a / x :r (b / y) :s 1)"), 2.0 * 5 / 12);
}

TEST(Smatch, GivesOneForAGraphAndItselfUnderEveryName) {
  const std::string graph = "(a / x :polarity - :name (b / x :r a :r b) :r (c / x :r b))";
  for (const std::string& name : registry().short_names(Evaluator::kind)) {
    if (!name.starts_with("smatch")) continue;
    const Score result = graph_score(name, {graph}, {graph});
    EXPECT_EQ(result.value, 1) << name;
    EXPECT_EQ(result.metric, name == "smatch_fast" ? "smatch" : name);
    EXPECT_EQ(graph_score(name, {}, {}).value, 0) << name;
  }
}

TEST(Smatch, ComparesSetsOfConcepts) {
  const std::string output = "(a / x :polarity - :r (b / y :name (n / name)) :r (c / y))";
  const std::string reference =
      "(a / x :polarity - :r (b / z :polarity - :name (n / name)) :r (c / w))";
  EXPECT_DOUBLE_EQ(value("smatch_concepts", output, {reference}), 2.0 * 2 / 7);
  EXPECT_DOUBLE_EQ(value("smatch_negation", output, {reference}), 2.0 * 1 / 3);
  EXPECT_EQ(value("smatch_entities", output, {reference}), 0);
  EXPECT_EQ(value("smatch_entities", output, {"(q / y :name (n / other))"}), 1);
}

TEST(Smatch, ScoresReentranciesAndUnlabelledEdges) {
  const std::string output =
      "(w / want-01 :ARG0 (b / boy) :ARG1 (g / go-02 :ARG1 b :mod (f / fast)))";
  // Each has three concepts and two edges, of which one differs.
  EXPECT_DOUBLE_EQ(value("smatch_reentrancies", output, {kWantGo}), 0.8);
  EXPECT_DOUBLE_EQ(value("smatch_unlabelled", output, {kWantGo}), 2.0 * 7 / 16);
}

TEST(Smatch, RemovesWikiLinksIfAsked) {
  EXPECT_DOUBLE_EQ(smatch_of("(a / x)", "(a / x :wiki -)"), 0.8);
  EXPECT_EQ(value("!SmatchEvaluator {remove_wiki: true}", "(a / x)", {"(a / x :wiki -)"}), 1);
}

TEST(Smatch, ShowsBothBoundsAtTheWorkLimit) {
  // Every node of either ring has the same neighbourhood, but a ring of four holds no triangle.
  const std::string three = "(a / x :r (b / x :r (c / x :r a)))";
  const std::string four = "(a / x :r (b / x :r (c / x :r (d / x :r a))))";
  EXPECT_EQ(graph_score("!SmatchEvaluator {work_limit: 0}", {three}, {four}).text,
            "Smatch: 75.00% (P 85.71%, R 66.67%; between 75.00% and 87.50%, with 1 pair open at "
            "the work limit)");
  EXPECT_EQ(graph_score("smatch", {three}, {four}).text, "Smatch: 75.00% (P 85.71%, R 66.67%)");
}

TEST(Smatch, RefusesIdsInAnotherOrder) {
  const auto error = [](const Lines& found, const Lines& wanted) {
    const auto file = [](const Lines& ids) {
      Lines lines;
      for (const std::string& id : ids) lines.insert(lines.end(), {"# ::id " + id, "(a / x)", ""});
      return lines;
    };
    return test::error_of([&] { graph_score("smatch", file(found), file(wanted)); });
  };
  EXPECT_THAT(
      error({"a", "c", "b"}, {"a", "b", "c"}),
      test::AllOf(test::HasSubstr("output:4: the ids are in a different order"),
                  test::HasSubstr("is 'c', but the one in its place at reference:4 is 'b'")));
  EXPECT_THAT(error({"1", "2"}, {"2", "1"}), test::HasSubstr("different order"));
  EXPECT_EQ(error({"0", "1", "2"}, {"1", "2", "3"}), "(nothing was thrown)");
  EXPECT_EQ(error({"x", "y"}, {"a", "b"}), "(nothing was thrown)");
}

TEST(Smatch, RefusesBadFiles) {
  const auto error = [](const Lines& output) {
    return test::error_of([&] { graph_score("smatch", output, {kWantGo}); });
  };
  EXPECT_EQ(error({kWantGo, kWantGo}),
            "output has 2 graphs but reference has 1; they must match graph for graph");
  EXPECT_THAT(error({"", "(a / b"}), test::HasSubstr("output:2: unbalanced"));
  EXPECT_THAT(error({"(a / b" + test::repeat(" :r 1", 3000) + ")"}),
              test::HasSubstr("limit of 3000"));
}

}  // namespace
}  // namespace xtrain::scoring
