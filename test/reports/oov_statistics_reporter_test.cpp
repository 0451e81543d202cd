#include "test/reports/reporting.h"

namespace xtrain::test {

TEST(OOVStatisticsReporter, SortsUnseenWordsSentenceBySentence) {
  const Scratch scratch;
  const Path corpus = scratch.write("train.gz", gzip("the cat\nsat\n"));
  const auto oov =
      reporter("OOVStatisticsReporter", scratch.path(), "train_trg_file: " + yaml_path(corpus));
  oov->prepare();
  oov->report(ReportedSentences{translated("the yak yak 猫", "the yak gnu gnu"),
                                translated("gnu <unk> sat", "cat emu")});
  const std::string report = scratch.read("oov-statistics.txt");
  EXPECT_THAT(
      section_of(report, "Words not seen"),
      ElementsAre("Unseen words in the reference 66.7% (4/6)",
                  "Unseen words in the output 57.1% (4/7)", "<unk> in the output 14.3% (1/7)",
                  "Recall of unseen words 25.0% (1/4)", "Precision of unseen words 25.0% (1/4)"));
  EXPECT_THAT(section_of(report, "Recovered"), ElementsAre("1 yak"));
  EXPECT_THAT(section_of(report, "Missed"), ElementsAre("2 gnu", "1 emu"));
  EXPECT_THAT(section_of(report, "Invented"), ElementsAre("1 gnu", "1 yak", "1 猫"));
}

TEST(OOVStatisticsReporter, ReadsItsCorpusWhenPreparing) {
  const Scratch scratch;
  const auto oov = reporter("OOVStatisticsReporter", scratch.path(),
                            "train_trg_file: " + yaml_path(scratch / "absent"));
  EXPECT_THAT(error_of([&] { oov->prepare(); }), HasSubstr("cannot read"));
}

}  // namespace xtrain::test
