#include "test/reports/reporting.h"

namespace xtrain::test {
namespace {

using testing::IsSupersetOf;

class CompareMt : public testing::Test {
 protected:
  std::string file(std::string_view argument, std::string_view text) const {
    return fmt::format("{}: {}, ", argument, yaml_path(scratch_.write(argument, text)));
  }

  std::shared_ptr<Reporter> prepared(const std::string& arguments) const {
    auto built = reporter("CompareMtReporter", scratch_.path(), arguments);
    built->prepare();
    return built;
  }

  std::vector<std::string> section(const std::string& heading,
                                   const std::string& arguments = "") const {
    prepared(arguments)->report(sentences_);
    return section_of(scratch_.read("compare-mt.txt"), heading);
  }

  Scratch scratch_;
  ReportedSentences sentences_{translated("a b", "a b"), translated("a a a x", "a c d")};
};

TEST_F(CompareMt, BucketsWordsByTheirFrequency) {
  const std::vector<std::string> rows{"0 2 1 0 0.0% 0.0% 0.0%", "1 1 1 1 100.0% 100.0% 100.0%",
                                      "2 0 0 0 - - -", "5-9 2 4 2 50.0% 100.0% 66.7%",
                                      "all 5 6 3 50.0% 60.0% 54.5%"};
  EXPECT_THAT(section("Words", file("train_file", "a a a\nb a a\n")), IsSupersetOf(rows));
  EXPECT_THAT(section("Words", file("train_counts", "a\t9\n\nb 1\n")), IsSupersetOf(rows));
  EXPECT_THAT(section("Words"),
              IsSupersetOf({"1 3 1 1 100.0% 33.3% 50.0%", "2 2 4 2 50.0% 100.0% 66.7%"}));
}

TEST_F(CompareMt, RanksNgramsBySmoothedShare) {
  const std::string header = "share output reference n-gram";
  EXPECT_THAT(section("N-grams produced too often", "ngram: 2"),
              ElementsAre(header, "0.750 2 0 a a", "0.667 1 0 a x", "0.667 1 0 x", "0.625 4 2 a"));
  EXPECT_THAT(section("N-grams produced too often", "ngram: 1, alpha: 10, ngram_size: 1"),
              ElementsAre(header, "0.538 4 2 a"));
  EXPECT_THAT(section("N-grams produced too seldom", "ngram: 1"),
              ElementsAre("share reference output n-gram", "0.667 1 0 c", "0.667 1 0 d"));
}

TEST_F(CompareMt, ComparesLengths) {
  EXPECT_THAT(section("Lengths"), ElementsAre("output: 120.0% of the reference (6/5)"));
  EXPECT_THAT(section("Sentences by length"), ElementsAre("difference output", "+0 1", "+1 1"));
}

TEST_F(CompareMt, ShowsTheBestAndWorstSentences) {
  EXPECT_THAT(section("The best", "sent_size: 1"),
              ElementsAre("Sentence 1", "source source", "reference a b", "output 100.0 a b"));
  // The fourth root of 1/4 × 1/6 × 1/8 × 1/8.
  EXPECT_THAT(section("The worst", "sent_size: 1"),
              ElementsAre("Sentence 2", "source source", "reference a c d", "output 16.0 a a a x"));
}

TEST_F(CompareMt, ComparesWithASecondSystem) {
  const std::string out2 = file("out2_file", "a\na c d\n") + "ngram: 1";
  EXPECT_THAT(section("Words by frequency: out2", out2),
              testing::Contains("all 5 4 4 100.0% 80.0% 88.9%"));
  EXPECT_THAT(section("N-grams right in output", out2),
              ElementsAre("share output out2 n-gram", "0.667 1 0 b"));
  EXPECT_THAT(section("N-grams right in out2", out2),
              ElementsAre("share out2 output n-gram", "0.667 1 0 c", "0.667 1 0 d"));
  EXPECT_THAT(section("Sentences by length", out2),
              ElementsAre("difference output out2", "-1 0 1", "+0 1 1", "+1 1 0"));
  EXPECT_THAT(section("Where output", out2),
              ElementsAre("Sentence 1", "source source", "reference a b", "output 100.0 a b",
                          "out2 36.8 a"));
  EXPECT_THAT(section("Where out2", out2), testing::Contains("Sentence 2"));
}

TEST_F(CompareMt, RefusesBadFiles) {
  EXPECT_THAT(error_of([&] { prepared(file("train_file", "") + file("train_counts", "")); }),
              HasSubstr("not both"));
  EXPECT_THAT(error_of([&] { prepared(file("train_counts", "a 1\n2 b\n")); }),
              HasSubstr("train_counts:2: expected a word and its count"));
  EXPECT_THAT(error_of([&] { prepared(file("out2_file", "\xff\n")); }), HasSubstr("UTF-8"));
  EXPECT_THAT(error_of([&] { section("Words", file("out2_file", "a\n")); }),
              HasSubstr("has 1 line but the output has 2"));
}

}  // namespace
}  // namespace xtrain::test
