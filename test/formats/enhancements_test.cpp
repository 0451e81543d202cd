#include "xtrain/formats/enhancements.h"

#include "test/support/scratch.h"
#include "xtrain/base/strings.h"
#include "xtrain/formats/conllu.h"

namespace xtrain::test {
namespace {

// "Ann sings in Prague and Brno"
Sentence coordinated_places() {
  return parse_conll(replace_all(R"(1 Ann Ann PROPN _ _ 2 nsubj _ _
2 sings sing VERB _ _ 0 root _ _
3 in in ADP _ _ 4 case _ _
4 Prague Prague PROPN _ Case=Loc 2 obl _ _
5 and and CCONJ _ _ 6 cc _ _
6 Brno Brno PROPN _ Case=Loc 4 conj _ _)",
                                 " ", "\t"));
}

}  // namespace

TEST(Enhancements, LeaveOpenWhatTheTreeGivesOfALabel) {
  const Sentence sentence = coordinated_places();
  const BasicTree tree = BasicTree::of(sentence).value();
  EXPECT_EQ(tree.pattern_of(4, "obl:in:loc"), "=:{case}:{Case}");
  EXPECT_EQ(tree.pattern_of(6, "conj:and"), "=:{cc}");
  EXPECT_EQ(tree.pattern_of(6, "obl:in"), "obl:{case}");
  EXPECT_EQ(tree.pattern_of(1, "nsubj:xsubj"), "=:xsubj");
  EXPECT_EQ(tree.label_from(6, "obl:{case}:{Case}"), "obl:in:loc");
  EXPECT_EQ(tree.label_from(1, "=:{case}"), "nsubj");
}

TEST(Enhancements, FollowPathsOnlyAsFarAsAsked) {
  const Sentence sentence = coordinated_places();
  std::vector<std::string> steps;
  for (const TreePath& path :
       paths_from(BasicTree::of(sentence).value(), 6,
                  [](const TreePath& start) { return start.steps == "↑conj"; }))
    steps.push_back(path.steps);
  EXPECT_THAT(steps, ElementsAre("↑conj", "↓cc", "↑conj↑obl", "↑conj↓case"));
}

TEST(Enhancements, ConnectAGraphWithAsFewBasicArcsAsReachAllWords) {
  const Sentence sentence = coordinated_places();
  std::vector<EnhancedHeads> graph{{},           {{0, "root"}}, {{4, "case"}},
                                   {{6, "dep"}}, {{6, "cc"}},   {{4, "conj"}}};
  connect_graph(graph, BasicTree::of(sentence).value());
  std::vector<std::string> fields;
  for (const EnhancedHeads& heads : graph) fields.push_back(deps_field(heads));
  EXPECT_THAT(fields, ElementsAre("2:nsubj", "0:root", "4:case", "2:obl|6:dep", "6:cc", "4:conj"));
}

}  // namespace xtrain::test
