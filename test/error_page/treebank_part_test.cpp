#include "test/error_page/pages.h"

namespace xtrain::test {
namespace {

// Words are "form/upos/head/relation", with commas between them and bars between sentences.
std::string conll_of(std::string_view text) {
  std::string file;
  for (const std::string_view sentence : split(text, '|')) {
    int number = 0;
    for (const std::string_view word : split(sentence, ',')) {
      const std::vector<std::string_view> fields = split(word, '/');
      file += fmt::format("{}\t{}\t_\t{}\t_\t_\t{}\t{}\t_\t_\n", ++number, fields[0], fields[1],
                          fields[2], fields[3]);
    }
    file += "\n";
  }
  return file;
}

std::string arc_errors(std::string_view output, std::string_view reference,
                       const std::vector<std::string>& metrics = {"las"}) {
  return errors_by(metrics, conll_of(output), conll_of(reference));
}

constexpr std::string_view kCatSleeps =
    "A/DET/2/det,cat/NOUN/3/nsubj,sleeps/VERB/0/root,./PUNCT/3/punct";

TEST(TreebankErrors, AreCountedByRelationAndLength) {
  const std::string page =
      arc_errors("A/DET/3/det,cat/VERB/3/obj,sleeps/VERB/0/root,./PUNCT/3/punct", kCatSleeps);
  EXPECT_THAT(
      table_in(page, "Relation"),
      ElementsAre("det 1 1 0.0% 0.0% 0.0%", "punct 1 1 100.0% 100.0% 100.0%",
                  "root 1 1 100.0% 100.0% 100.0%", "nsubj 1 0 - 0.0% 0.0%", "obj 0 1 0.0% - 0.0%"));
  EXPECT_THAT(
      table_in(page, "Arc length"),
      ElementsAre("root 1 1 100.0% 100.0% 100.0%", "1 3 2 50.0% 33.3% 40.0%", "2 0 1 0.0% - 0.0%"));
  EXPECT_THAT(table_in(page, "Sentence length"), ElementsAre("1–10 4 4 50.0% 50.0% 50.0%"));
  EXPECT_THAT(table_in(page, "UPOS"), testing::Contains("VERB 1 2 50.0% 100.0% 66.7%"));
  EXPECT_THAT(table_in(page, "Relations: reference"), ElementsAre("nsubj obj 1 2"));
  EXPECT_THAT(table_in(page, "UPOS: reference"), ElementsAre("NOUN VERB 1 2"));
  EXPECT_THAT(faults_in(page),
              ElementsAre("head output: det of sleeps", "label output: obj of sleeps",
                          "tag output: VERB", "head reference: det of cat",
                          "label reference: nsubj of sleeps", "tag reference: NOUN"));
}

TEST(TreebankErrors, FollowTheSettingsOfTheFirstScoreOfArcs) {
  const std::string output = "A/DET/2/det:x,cat/NOUN/3/nsubj,sleeps/VERB/0/root,./PUNCT/1/punct";
  EXPECT_THAT(table_in(arc_errors(output, kCatSleeps), "Relation"),
              testing::IsSupersetOf({"det 1 1 100.0% 100.0% 100.0%", "punct 1 1 0.0% 0.0% 0.0%"}));
  const std::string page = arc_errors(
      output, kCatSleeps, {"upos", "!TreebankEvaluator {subtypes: true, punctuation: false}"});
  EXPECT_THAT(table_in(page, "Sentence length"), ElementsAre("1–10 3 3 66.7% 66.7% 66.7%"));
  EXPECT_THAT(table_in(page, "Relations: reference"), ElementsAre("det det:x 1 1"));
}

TEST(TreebankErrors, AreFoundWhereTheTextIsDividedDifferently) {
  const std::string page = arc_errors(
      "A c/X/2/dep,at/X/0/root|sleeps/VERB/0/root,./PUNCT/1/punct,Go/VERB/1/conj|Yes/X/0/root",
      std::string(kCatSleeps) + "|Go/VERB/0/root|Yes/X/0/root");
  EXPECT_THAT(table_in(page, "Sentence length"), ElementsAre("1–10 6 6 50.0% 50.0% 50.0%"));
  EXPECT_THAT(all_in(page, "class=\"view\">(.*)</small>"),
              ElementsAre("reference, line 1", "output, line 1", "output, line 4",
                          "reference, line 6", "output, line 4"));
  EXPECT_THAT(page, AllOf(HasSubstr(">A c<title>reference: no such word<"),
                          HasSubstr("lacks 2 of the 6 words"), HasSubstr("in 2 of 3 sentences")));
}

TEST(TreebankErrors, LeaveOutWhatEitherFileLacks) {
  const std::string tagged =
      arc_errors("A/X/_/_,cat/NOUN/_/_,sleeps/VERB/_/_,./PUNCT/_/_", kCatSleeps, {"upos"});
  EXPECT_THAT(table_in(tagged, "Sentence length"), ElementsAre("1–10 4 4 75.0% 75.0% 75.0%"));
  EXPECT_THAT(faults_in(tagged), ElementsAre("tag output: X", "tag reference: DET"));
  const std::string partial =
      arc_errors("a/X/2/dep,b/X/0/root,c/X/1/dep", "a/_/_/_,b/_/0/_,c/_/2/_");
  EXPECT_THAT(table_in(partial, "Sentence length"), ElementsAre("1–10 2 2 50.0% 50.0% 50.0%"));
  EXPECT_THAT(faults_in(partial), ElementsAre("head output: dep of a", "head reference: _ of b"));
}

TEST(TreebankErrors, AreDrawnInTheDirectionOfTheScript) {
  const std::string hebrew = arc_errors("חתול/X/2/a,ישן/X/0/root", "חתול/X/2/b,ישן/X/0/root");
  EXPECT_THAT(hebrew, HasSubstr("dir=\"rtl\""));
  EXPECT_GT(word_places(hebrew).at(0), word_places(hebrew).at(1));
  const std::string mixed = arc_errors("ישן/X/2/a,sleeps/X/0/root", "ישן/X/2/b,sleeps/X/0/root");
  EXPECT_LT(word_places(mixed).at(0), word_places(mixed).at(1));
}

TEST(TreebankErrors, ShowOnlySoManyLabelsSentencesAndWords) {
  std::string output, reference;
  for (int i = 0; i < 130; ++i) {
    output += "a/X/0/root|";
    reference += fmt::format("a/X/0/r{}|", i);
  }
  const std::string page = arc_errors(output + "a/X/0/root" + repeat(",a/X/1/x", 1000),
                                      reference + "a/X/0/root" + repeat(",a/X/1/y", 1000));
  EXPECT_EQ(table_in(page, "Relation").back(), "33 others 32 1000 0.0% 0.0% 0.0%");
  EXPECT_THAT(all_in(page, "<summary>Sentence (\\d+)"), testing::SizeIs(25));
  EXPECT_EQ(all_in(page, "<summary>Sentence (\\d+)").at(0), "131");
  EXPECT_THAT(all_in(page, "(too long to draw)"), testing::SizeIs(2));
}

TEST(TreebankErrors, KeepMarkupAsText) {
  const std::string page = errors_by({"las"}, conll_of("<i>/<u>/0/<q>"),
                                     "# sent_id = <s>\n" + conll_of("<i>/<a>/0/<em>"));
  for (const char* name : {"i", "u", "q", "s", "a", "em", "out", "ref", "score"}) {
    EXPECT_THAT(page, AllOf(HasSubstr(fmt::format("&#60;{}&#62;", name)),
                            Not(HasSubstr(fmt::format("<{}>", name)))));
  }
  EXPECT_THAT(page, AllOf(Not(HasSubstr("http")), Not(HasSubstr("<script"))));
}

}  // namespace
}  // namespace xtrain::test
