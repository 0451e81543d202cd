#include <gtest/gtest.h>

#include <cmath>

#include "test/metrics/scoring.h"
#include "xtrain/base/error.h"
#include "xtrain/metrics/treebank.h"

namespace xtrain::scoring {
namespace {

Lines metric_names() {
  Lines names = registry().short_names(Evaluator::kind);
  std::erase(names, "fmeasure");  // It takes labels, not sentences.
  std::erase(names, "spbleu");    // It would download its pieces.
  std::erase(names, "span_f1");   // These take tables.
  std::erase(names, "span_f1_by_type");
  for (const char* name : names_of(TreebankScore{})) std::erase(names, name);
  std::erase_if(names, [](const std::string& name) {
    return name.starts_with("smatch") || name.starts_with("brackets");
  });
  return names;
}

TEST(EveryMetric, ReportsItsShortNameAndDirection) {
  ASSERT_FALSE(metric_names().empty());
  for (const std::string& name : metric_names()) {
    const Score perfect = score(name, {"a b c d e"}, {{"a b c d e"}});
    EXPECT_EQ(perfect.metric, name);
    EXPECT_EQ(perfect.value > value(name, "a b c d f", {"a b c d e"}), perfect.higher_is_better)
        << name;
  }
}

TEST(EveryMetric, RefusesMissingReferences) {
  for (const std::string& name : metric_names()) {
    EXPECT_THROW(score(name, {"a", "b"}, {{"a"}}), Error) << name;
    EXPECT_THROW(score(name, {"a"}, {Lines{}}), Error) << name;
  }
}

TEST(EveryMetric, ScoresAnEmptyCorpusAsZeroOrNan) {
  for (const std::string& name : metric_names()) {
    const double empty = score(name, {}, {}).value;
    EXPECT_TRUE(empty == 0 || std::isnan(empty)) << name;
  }
}

TEST(EveryMetric, IgnoresTheOrderOfLinesOfAnyBytes) {
  const Lines pieces{"a", "B", " ", " ", "1", ".", "-", "猫", "&amp;", "\xff", "\xe3\x81"};
  Random random(3);
  Lines lines(40);
  References references;
  for (std::string& line : lines) {
    for (size_t i = random.below(60); i > 0; --i) line += pieces[random.below(pieces.size())];
    references.push_back({line.substr(0, line.size() - random.below(line.size() / 2 + 1))});
  }
  for (const std::string& name : metric_names()) {
    const double forwards = score(name, lines, references).value;
    EXPECT_GT(forwards, 0) << name;
    EXPECT_EQ(
        score(name, {lines.rbegin(), lines.rend()}, {references.rbegin(), references.rend()}).value,
        forwards)
        << name;
  }
}

}  // namespace
}  // namespace xtrain::scoring
