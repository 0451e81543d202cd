#include "test/arguments/trials.h"
#include "test/metrics/scoring.h"

namespace xtrain::test {

TEST(ExternalEvaluator, DecidesWhichCheckpointIsBestByItsDirection) {
  Trials trials;
  // The score is 1, 2 and then 3: how often the command has been called.
  const auto verdicts = [&](bool higher, const Strings& expected) {
    const std::string metric = fmt::format(
        "!ExternalEvaluator {{command: 'echo >> {0}; wc -l < {0}', higher_is_better: {1}}}",
        higher ? "calls_up" : "calls_down", higher);
    const Ran ran = trials.add(
        {translator(),
         tagged("SimpleTrainingRegimen",
                {kPairs, "run_for_epochs: 3",
                 "dev_tasks: " + tagged("AccuracyEvalTask", {"src_file: src, ref_file: trg",
                                                             "eval_metrics: " + metric})})});
    trials.then(metric,
                [=] { EXPECT_EQ(ran.logged<std::string>("checkpoint", "verdict"), expected); });
  };
  verdicts(true, {"best", "best", "best"});
  verdicts(false, {"best", "keep", "keep"});
  trials.run();
}

TEST(BracketEvaluator, CountsWhatItsArgumentsSay) {
  const auto f1 = [](const std::string& arguments) {
    return scoring::value("!BracketEvaluator {" + arguments + "}",
                          "(ROOT (S (NP (N a)) (NP (V b) (PUN .))))",
                          {"(ROOT (S (NP (N a)) (VP (V b)) (PUN .)))"});
  };
  EXPECT_DOUBLE_EQ(f1(""), 2.0 / 3);
  EXPECT_DOUBLE_EQ(f1("labelled: false"), 2.0 / 3);
  EXPECT_DOUBLE_EQ(f1("labelled: true, deleted_tags: [PUN]"), 2.0 / 3);
  EXPECT_DOUBLE_EQ(f1("labelled: false, deleted_tags: [PUN]"), 1);
  EXPECT_DOUBLE_EQ(f1("deleted_labels: []"), 3.0 / 4);
  EXPECT_DOUBLE_EQ(f1("deleted_labels: [ROOT, S]"), 1.0 / 2);
}

// These are one graph, with its two branches in either order, so the true score is 1. All nodes
// look alike, and the climb ends at a mapping that no swap of two variables improves.
TEST(SmatchEvaluator, MayMissMatchesIfItIsFast) {
  const std::string branch = "(c / x :r (d / x :r (e / x :r (f / x))))";
  const auto score = [&](const std::string& evaluator) {
    return scoring::score(evaluator, {"(a / x :r (b / x) :r " + branch + ")"},
                          {{"(a / x :r " + branch + " :r (b / x))"}});
  };
  const Score exact = score("!SmatchEvaluator {fast: false}");
  const Score climbed = score("!SmatchEvaluator {fast: true}");
  EXPECT_EQ(exact.text, "Smatch: 100.00% (P 100.00%, R 100.00%)");
  EXPECT_THAT(climbed.text, HasSubstr("hill climbing only"));
  // Of 12 triples, the 6 concepts match under any mapping.
  EXPECT_THAT(climbed.value, AllOf(testing::Ge(0.5), testing::Lt(1)));
}

}  // namespace xtrain::test
