#include <gtest/gtest.h>
#include <unistd.h>

#include <cmath>
#include <filesystem>

#include "test/metrics/scoring.h"
#include "xtrain/base/error.h"
#include "xtrain/base/files.h"

namespace xtrain::scoring {
namespace {

TEST(Wer, IsEditsOverReferenceWordsOfTheCorpus) {
  const Score wer = score("wer", {"a x c", "d e f g"}, {{"a b c d e"}, {"d f g"}});
  EXPECT_EQ(wer.value, 0.5);
  EXPECT_EQ(wer.text, "WER: 50.00% (4 edits / 8 words)");
  EXPECT_EQ(value("wer", "a b c", {"d"}), 3);
}

TEST(Wer, PicksTheReferenceByRateNotByEdits) {
  EXPECT_DOUBLE_EQ(value("wer", "a b c", {"a b", "a b c d e"}), 0.4);
}

TEST(Wer, CountsInsertionsAgainstEmptyReferences) {
  EXPECT_EQ(score("wer", {"a b", "c"}, {{"a b"}, {""}}).value, 0.5);
  EXPECT_EQ(value("wer", "a b c", {"", "d"}), 3);
  EXPECT_EQ(score("wer", {"a", ""}, {{"a"}, {"b", ""}}).value, 0);
}

TEST(Wer, IsUndefinedWithoutReferenceWords) {
  const Score wer = score("wer", {"a"}, {{""}});
  EXPECT_TRUE(std::isnan(wer.value));
  EXPECT_EQ(wer.text, "WER: undefined (1 edit / 0 words)");
}

TEST(Cer, CountsCharactersWithoutSpaces) {
  EXPECT_EQ(score("cer", {"gr ün\u00a0猫"}, {{"grün 犬"}}).text,
            "CER: 20.00% (1 edit / 5 characters)");
}

TEST(SequenceAccuracy, ComparesTheWordsOfWholeLines) {
  const Score accuracy =
      score("accuracy", {" a  b", "ab", "c", ""}, {{"a b"}, {"a b"}, {"d", "c"}, {""}});
  EXPECT_EQ(accuracy.value, 0.75);
  EXPECT_EQ(accuracy.text, "Sequence accuracy: 75.00% (3 equal lines / 4 lines)");
}

TEST(SentenceEvaluator, IgnoresCaseByDefault) {
  EXPECT_EQ(value("wer", "Äb", {"äB"}), 0);
  EXPECT_EQ(value("cer", "Äb", {"äB"}), 0);
  EXPECT_EQ(value("accuracy", "Äb", {"äB"}), 1);
  EXPECT_EQ(value("!WEREvaluator {case_sensitive: true}", "Äb", {"äb"}), 1);
  EXPECT_EQ(value("!CEREvaluator {case_sensitive: true}", "Äb", {"äb"}), 0.5);
  EXPECT_EQ(value("!SequenceAccuracyEvaluator {case_sensitive: true}", "Äb", {"äb"}), 0);
}

TEST(SentenceEvaluator, WritesSentenceScores) {
  const Path path = Path(testing::TempDir()) / fmt::format("sentence-scores-{}.yaml", getpid());
  const std::string wer = "!WEREvaluator {write_sentence_scores: '" + path.string() + "'}";
  score(wer, {"a b", "a", "a"}, {{"a b c"}, {"a"}, {""}});
  EXPECT_EQ(read_file(path), "- 0.333333\n- 0.000000\n- .nan\n");
  score(wer, {}, {});
  EXPECT_EQ(read_file(path), "[]\n");
  std::filesystem::remove(path);
}

}  // namespace
}  // namespace xtrain::scoring
