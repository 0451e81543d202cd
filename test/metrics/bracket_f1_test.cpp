#include "xtrain/metrics/bracket_f1.h"

#include "test/metrics/scoring.h"
#include "test/support/scratch.h"

namespace xtrain::scoring {
namespace {

Score compare_trees(const Lines& output, const Lines& reference) {
  return BracketEvaluator({}).evaluate_documents({"out", output}, {"ref", reference});
}

double bracket_f1(const std::string& output, const std::string& reference) {
  return compare_trees({output}, {reference}).value;
}

// EVALB gives these figures with COLLINS.prm.
TEST(BracketF1, GivesWhatEvalbGives) {
  const Lines reference{
      "(TOP (S (NP-SBJ (PRP I)) (VP (VBD saw) (NP (DT a) (NN man)) (PP (IN with) (NP (NN it)))) "
      "(. .)))",
      "(TOP (S (NP-SBJ-1 (-NONE- *)) (VP (VB Give) (PRT (RP up))) (. !)))", "(TOP (FRAG (. .)))"};
  const Lines output{
      "(TOP (S (NP (PRP I)) (VP (VBD saw) (NP (NP (DT a) (NN man)) (PP (IN with) (PRP it))))  "
      "(. .)))",
      "(TOP (S (VP (VB Give) (ADVP (RB up)) (. !))))", "(TOP (NP (. .)))"};
  EXPECT_EQ(compare_trees(output, reference).text,
            "Bracket F1: 88.89% (P 88.89% = 8 / 9, R 88.89% = 8 / 9, exact match 50.00%, tags "
            "75.00%)");
}

TEST(BracketF1, PassesOverOuterBracketsAndLayout) {
  const Lines reference{"( (S", "    (NP=2 (N a))", "    (V -LSB-)))", "", "(TOP (S (N é)))"};
  EXPECT_EQ(compare_trees({"(ROOT (S (NP (N a)) (V [))) (S (N e\u0301))"}, reference).value, 1);
}

TEST(BracketF1, CountsOuterBracketsUnlessTheyAreListed) {
  const BracketEvaluator collins({.deleted_labels = {"TOP"}});
  const Lines output{"( (A (N a)))", "(ROOT (A (N a)))", "(TOP (A (N a)))"};
  const Lines reference{"( (B (N a)))", "(ROOT (B (N a)))", "(TOP (B (N a)))"};
  EXPECT_DOUBLE_EQ(collins.evaluate_documents({"out", output}, {"ref", reference}).value, 2.0 / 5);
  EXPECT_EQ(compare_trees(output, reference).value, 0);
}

TEST(BracketF1, TakesAnySpellingOfAWordThatBothFilesDelete) {
  EXPECT_EQ(bracket_f1("(S (`` ``) (N a))", "(S (`` “) (N a))"), 1);
  EXPECT_THROW(bracket_f1("(S (N b) (N a))", "(S (`` “) (N a))"), InputError);
}

TEST(BracketF1, MatchesEachPhraseOfAChainOnce) {
  EXPECT_DOUBLE_EQ(bracket_f1("(NP (NP (NP (N a))))", "(NP (NP (N a)))"), 2.0 * 2 / (3 + 2));
}

TEST(BracketF1, LetsTheReferenceSayWhatIsPunctuation) {
  EXPECT_EQ(bracket_f1("(S (NP (N a) (POS ')) (X (N ;)))", "(S (NP (N a)) ('' ') (: ;))"), 1);
  EXPECT_EQ(bracket_f1("(S (NP (N a)) ('' '))", "(S (NP (N a) (POS ')))"), 0.5);
}

TEST(BracketF1, CountsAFailedParseAsMissed) {
  EXPECT_EQ(compare_trees({"(S (N a))", "(())"}, {"(S (N a))", "(S (NP (N b)))"}).text,
            "Bracket F1: 50.00% (P 100.00% = 1 / 1, R 33.33% = 1 / 3, exact match 50.00%, tags "
            "50.00%, 1 sentence not parsed)");
}

TEST(BracketF1, NamesItsUnlabelledFormAndItsColumn) {
  const Score unlabelled = score("brackets_unlabelled", {"(A (_ a))"}, {{"(B (_ a))"}});
  EXPECT_EQ(unlabelled.metric, "brackets_unlabelled");
  EXPECT_EQ(unlabelled.text,
            "Unlabelled bracket F1: 100.00% (P 100.00% = 1 / 1, R 100.00% = 1 / 1, exact match "
            "100.00%)");
  EXPECT_THAT(build_evaluator("brackets")->subject({}, {}).columns, test::ElementsAre("parse"));
}

TEST(BracketF1, NamesTheFileAndLineOfAFault) {
  const auto error_for = [](const Lines& output, const Lines& reference) {
    return test::error_of([&] { compare_trees(output, reference); });
  };
  const std::string tree = "(S (N a) (N b))";
  EXPECT_EQ(error_for({"", "(S (N a) (N c))"}, {tree}),
            "the tree at out:2 has 'c' as word 2, where that at ref:1 has 'b'; the two files must "
            "have the same words");
  EXPECT_THAT(error_for({"(S (N a))"}, {tree}), test::HasSubstr("has nothing as word 2"));
  EXPECT_THAT(error_for({tree, tree}, {tree, "(())"}), test::HasSubstr("ref:2 has nothing"));
  EXPECT_EQ(error_for({tree}, {tree, tree}),
            "out has 1 tree but ref has 2; the first without a partner is at ref:2");
  EXPECT_EQ(error_for({tree + ")"}, {tree}), "out:1: this ')' closes nothing");
  EXPECT_EQ(error_for({tree}, {"( (N a) (N b))"}),
            "ref:1: brackets needs a reference with phrases, but this file has none");
}

}  // namespace
}  // namespace xtrain::scoring
