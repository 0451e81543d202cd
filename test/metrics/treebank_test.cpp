#include "xtrain/metrics/treebank.h"

#include "test/metrics/scoring.h"
#include "test/support/scratch.h"
#include "xtrain/base/strings.h"

namespace xtrain::scoring {
namespace {

using enum TreebankScore;

// Rows of "id form lemma upos xpos feats head deprel", in which "~" is a space. Missing fields
// become "_".
Lines treebank(std::string_view rows) {
  Lines lines;
  for (const std::string_view row : split(rows, '\n')) {
    std::string& line = lines.emplace_back(replace_all(replace_all(row, " ", "\t"), "~", " "));
    if (line.empty() || line.starts_with('#')) continue;
    while (split(line, '\t').size() < 10) line += "\t_";
  }
  return lines;
}

Score compare_trees(const TreebankEvaluator::Args& args, std::string_view output,
                    std::string_view reference) {
  return TreebankEvaluator(args).evaluate_documents({"out", treebank(output)},
                                                    {"ref", treebank(reference)});
}

constexpr std::string_view kOwls = R"(1 The the DET DT Definite=Def 2 det
2 owls owl NOUN NNS Case=Nom|Number=Plur 3 nsubj:outer
3 hoot hoot VERB VBP _ 0 root
4 ! ! PUNCT . _ 3 punct)";

// The scores that fall when `from` becomes `to` in the output.
std::string scores_hurt_by(std::string_view from, std::string_view to) {
  std::string hurt;
  for (const char* name : names_of(TreebankScore{})) {
    if (std::string_view(name).starts_with('e')) continue;  // These need DEPS.
    References reference;
    for (const std::string& line : treebank(kOwls)) reference.push_back({line});
    const Score result = score(name, treebank(replace_all(kOwls, from, to)), reference);
    EXPECT_EQ(result.metric, name);
    if (result.value < 1) hurt.append(hurt.empty() ? "" : " ").append(name);
  }
  return hurt;
}

TEST(Treebank, EachScoreSeesItsOwnColumns) {
  EXPECT_EQ(scores_hurt_by("NOUN", "ADJ"), "upos alltags mlas");
  EXPECT_EQ(scores_hurt_by("NNS", "NN"), "xpos alltags");
  EXPECT_EQ(scores_hurt_by("Plur", "Sing"), "feats ufeats alltags mlas");
  EXPECT_EQ(scores_hurt_by("owls owl", "owls _"), "lemmas blex");
  EXPECT_EQ(scores_hurt_by("3 nsubj", "4 nsubj"), "uas las clas mlas blex");
  EXPECT_EQ(scores_hurt_by("nsubj", "obj"), "las clas mlas blex");
  EXPECT_EQ(scores_hurt_by("3 punct", "2 punct"), "uas las");
}

TEST(Treebank, MlasBlamesAWordForItsFunctionWords) {
  EXPECT_EQ(scores_hurt_by("DET", "PRON"), "upos alltags mlas");
  EXPECT_EQ(scores_hurt_by("2 det", "2 case"), "las mlas");
  EXPECT_EQ(scores_hurt_by("The the", "The a"), "lemmas");
  EXPECT_EQ(compare_trees({mlas}, replace_all(kOwls, "DET", "PRON"), kOwls).text,
            "MLAS: 50.00% (1 / 2 content words)");
  EXPECT_EQ(compare_trees({mlas}, replace_all(kOwls, "2 det", "3 det"), kOwls).value, 0);
}

TEST(Treebank, IgnoresWhatTheOfficialScorerIgnores) {
  EXPECT_EQ(scores_hurt_by("Case=Nom|Number=Plur", "Number=Plur|Typo=Yes|Case=Nom"), "");
  EXPECT_EQ(scores_hurt_by("nsubj:outer", "nsubj"), "");
  EXPECT_EQ(scores_hurt_by("2 owls", "2 ow~\u00A0ls"), "");
  EXPECT_EQ(scores_hurt_by("1 The", "#alone\n\n\n#comment\n0.1 nothing\n1 The"), "");
}

// Rows of "id form deps".
std::string graph_rows(std::string_view rows) {
  std::string text;
  for (const std::string_view row : split(rows, '\n')) {
    const size_t last = row.rfind(' ');
    if (!row.empty())
      text += fmt::format("{} _ _ _ _ _ _{}", row.substr(0, last), row.substr(last));
    text += '\n';
  }
  return text;
}

std::string graph_score(const TreebankEvaluator::Args& args, std::string_view output,
                        std::string_view reference) {
  return compare_trees(args, graph_rows(output), graph_rows(reference)).text;
}

TEST(EnhancedGraphs, CountEachArcWithOrWithoutItsSubtype) {
  const char* gold = "1 owls 2:nsubj|3:nsubj\n2 eat 0:root\n3 hoot 2:conj:and\n4 ! 2:punct";
  const char* output = "1 owls 2:nsubj\n2 eat 0:root\n3 hoot 2:conj:or\n4 ! 3:punct";
  EXPECT_EQ(graph_score({elas}, output, gold), "ELAS: 44.44% (P 50.00% = 2 / 4, R 40.00% = 2 / 5)");
  EXPECT_EQ(graph_score({eulas}, output, gold),
            "EULAS: 66.67% (P 75.00% = 3 / 4, R 60.00% = 3 / 5)");
  EXPECT_EQ(graph_score({.score = eulas, .punctuation = false}, output, gold),
            "EULAS: 85.71% (P 100.00% = 3 / 3, R 75.00% = 3 / 4)");
  EXPECT_THAT(build_evaluator("elas")->subject({}, {}).columns, test::ElementsAre("deps"));
}

TEST(EnhancedGraphs, HaveTheOddsAndEndsOfTheOfficialScorer) {
  EXPECT_EQ(graph_score({elas}, "1 a 0:root\n2 b _", "1 a 0:root\n1.1 x 1:conj\n2 b 1.1:obj"),
            "ELAS: 100.00% (1 / 1 arc)");
  EXPECT_EQ(graph_score({eulas}, "1 a 0:conj>obl:in\n2 b 0:conj:or>obj",
                        "1 a 0:conj:or>obl\n2 b 0:conj:or>nsubj"),
            "EULAS: 50.00% (1 / 2 arcs)");
  const char* twice = "1 a 0:obl:in|0:obl:on";
  EXPECT_EQ(graph_score({eulas}, twice, twice), "EULAS: 200.00% (4 / 2 arcs)");
}

TEST(EnhancedGraphs, NeedBothEndsOfAnArcAligned) {
  EXPECT_EQ(graph_score({elas}, "1 ab 2:x\n2 c 0:root\n3 d 2:y|1:z",
                        "1 a 3:x\n2 b 3:x\n3 c 0:root\n4 d 3:y|1:z"),
            "ELAS: 44.44% (P 50.00% = 2 / 4, R 40.00% = 2 / 5)");
}

TEST(EnhancedGraphs, LeaveOutSentencesWithoutDepsAndRefuseAFileOfThem) {
  EXPECT_EQ(graph_score({elas}, "1 a 0:root\n\n1 b 0:root\n2 c 1:x", "1 a 0:root\n\n1 bc _"),
            "ELAS: 100.00% (1 / 1 arc)");
  EXPECT_EQ(test::error_of([] { compare_trees({elas}, kOwls, kOwls); }),
            "ref:1: elas needs a reference with enhanced arcs in DEPS, but this file has none");
  EXPECT_THAT(test::error_of([] { graph_score({elas}, "1 a 7:x", "1 a 0:root"); }),
              test::HasSubstr("out:1: expected a node and a relation in DEPS"));
  EXPECT_THAT(
      test::error_of([] { build_evaluator("!TreebankEvaluator {score: eulas, subtypes: true}"); }),
      test::HasSubstr("eulas never does"));
}

TEST(Treebank, LeavesOutWhatTheReferenceDoesNotAnnotate) {
  const std::string_view reference =
      "1 The _ _ _ _ _ _\n2 owls owl NOUN _ _ 3 _\n3 hoot hot VERB _ _ 0 root\n4 !";
  const auto text = [&](TreebankScore which) {
    return compare_trees({which}, kOwls, reference).text;
  };
  EXPECT_EQ(text(upos), "UPOS: 100.00% (2 / 2 words)");
  EXPECT_EQ(text(lemmas), "Lemmas: 50.00% (1 / 2 words)");
  EXPECT_EQ(text(feats), "UFeats: 50.00% (1 / 2 words)");
  EXPECT_EQ(text(alltags), "AllTags: 50.00% (1 / 2 words)");
  EXPECT_EQ(text(uas), "UAS: 100.00% (2 / 2 words)");
  EXPECT_EQ(text(las), "LAS: 100.00% (1 / 1 word)");
  EXPECT_EQ(text(xpos), "XPOS: not annotated in the reference");
  EXPECT_EQ(compare_trees({upos}, "1 a _ X\n2 b _ X\n3 c _ X", "1 ab\n2 c _ X").value, 1);
}

TEST(Treebank, TakesAccentsInEitherEncoding) {
  EXPECT_EQ(compare_trees({lemmas}, "1 e\u0301s e\u0301", "1 \u00E9s \u00E9").value, 1);
}

TEST(Treebank, SubtypesCountOnRequest) {
  const std::string output = replace_all(kOwls, "nsubj:outer", "nsubj");
  EXPECT_EQ(compare_trees({.subtypes = true}, output, kOwls).text, "LAS: 75.00% (3 / 4 words)");
  EXPECT_EQ(compare_trees({.score = clas, .subtypes = true}, output, kOwls).value, 0.5);
}

TEST(Treebank, TheReferenceSaysWhatIsPunctuation) {
  const std::string_view reference =
      "1 go _ VERB _ _ 0 root\n2 «… _ X _ _ 1 dep\n3 -LRB- _ PUNCT _ _ 1 punct\n4 $ _ SYM _ _ 1 "
      "obj";
  const std::string_view output =
      "1 go _ PUNCT _ _ 0 root\n2 «… _ X _ _ 3 dep\n3 -LRB- _ X _ _ 4 punct\n4 $ _ SYM _ _ 1 iobj";
  EXPECT_EQ(compare_trees({uas}, output, reference).text, "UAS: 50.00% (2 / 4 words)");
  EXPECT_EQ(compare_trees({.score = uas, .punctuation = false}, output, reference).text,
            "UAS: 100.00% (2 / 2 words)");
  EXPECT_EQ(compare_trees({.punctuation = false}, output, reference).value, 0.5);
  EXPECT_EQ(compare_trees({.score = upos, .punctuation = false}, output, reference).text,
            "UPOS: 50.00% (2 / 4 words)");
}

TEST(Treebank, AlignsOtherTokensAndSentences) {
  const std::string_view output = R"(1 The _ _ _ _ 2 det
2 ow _ _ _ _ 0 root
3 ls _ _ _ _ 2 dep

1 hoot _ _ _ _ 0 root
2 ! _ _ _ _ 1 punct)";
  EXPECT_EQ(compare_trees({tokens}, output, kOwls).text,
            "Tokens: 66.67% (P 60.00% = 3 / 5, R 75.00% = 3 / 4)");
  EXPECT_EQ(compare_trees({sentences}, output, kOwls).value, 0);
  // "The" is wrong, since its head is no word of the reference.
  EXPECT_DOUBLE_EQ(compare_trees({las}, output, kOwls).value, 4.0 / 9);
}

TEST(Treebank, AlignsTheWordsOfMultiwordTokensByForm) {
  const std::string_view reference = "1-2 Zum\n1 Zu\n2 dem\n3 See";
  const auto aligned = [&](std::string_view output) {
    return compare_trees({words}, output, reference).value;
  };
  EXPECT_DOUBLE_EQ(aligned("1-2 Zum\n1 zu\n2 DEM\n3 See"), 1);
  EXPECT_DOUBLE_EQ(aligned("1-2 Zum\n1 dem\n2 zu\n3 See"), 4.0 / 6);
  EXPECT_DOUBLE_EQ(aligned("1 Zum\n2 See"), 2.0 / 5);
  EXPECT_DOUBLE_EQ(aligned("1 Zu\n2 m\n3 See"), 4.0 / 6);
  EXPECT_DOUBLE_EQ(aligned("1 Zu\n2-3 mSee\n2 dem\n3 See"), 1);
  EXPECT_EQ(compare_trees({tokens}, "1 Zum\n2 See", reference).value, 1);
}

TEST(Treebank, TakesConllXWithSeveralRoots) {
  const Lines output{"1 a _ N N _ 0 ROOT", "2 b _ N N _ 1 ROOT"};
  const Lines reference{"1 a _ N N _ 0 ROOT", "2 b _ N N _ 0 ROOT"};
  EXPECT_EQ(TreebankEvaluator({}).evaluate_documents({"out", output}, {"ref", reference}).value,
            0.5);
}

TEST(Treebank, OnlyAttachmentScoresNeedHeads) {
  const std::string_view tagged = "1 The _ DET\n2 owls _ NOUN\n3 hoot _ NOUN\n4 ! _ PUNCT";
  EXPECT_EQ(compare_trees({upos}, kOwls, tagged).value, 0.75);
  EXPECT_EQ(compare_trees({uas}, tagged, kOwls).value, 0);
  EXPECT_EQ(test::error_of([&] { compare_trees({uas}, kOwls, tagged); }),
            "ref:1: uas needs a reference with heads, but this file has none");
}

TEST(Treebank, NothingToCountIsZero) {
  EXPECT_EQ(compare_trees({las}, "", "").text, "LAS: 0.00% (0 / 0 words)");
  EXPECT_EQ(compare_trees({clas}, "1 ! _ _ _ _ 0 punct", "1 ! _ _ _ _ 0 punct").value, 0);
}

TEST(Treebank, FaultsNameTheirPlace) {
  const auto fault = [](std::string_view output) {
    return test::error_of([&] { compare_trees({}, output, kOwls); });
  };
  EXPECT_EQ(fault("1 The\n\n1 owls\n2 howl\n3 !"),
            "out:4 has 'howl !' where ref:3 has 'hoot !'; the two texts may differ only in white "
            "space");
  EXPECT_THAT(fault("1 The"), test::HasSubstr("out has ended where ref:2 has 'owls hoot !'"));
  EXPECT_EQ(fault("\n#sent_id=s1\n1 The _ _ _ _ 1 det"),
            "out:3: the heads form a cycle through word 1 (sentence s1)");
}

TEST(Treebank, AsksOfAModelOnlyTheColumnsThatTheReferenceHas) {
  const Lines reference = treebank("1 owls _ NOUN _ Number=Plur 0 root");
  EXPECT_THAT(TreebankEvaluator({alltags}).subject({"ref", reference}, {}).columns,
              testing::ElementsAre("upos", "feats"));
}

}  // namespace
}  // namespace xtrain::scoring
