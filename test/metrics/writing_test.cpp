#include "xtrain/metrics/writing.h"

#include <gtest/gtest.h>

#include "test/metrics/scoring.h"
#include "test/support/scratch.h"
#include "xtrain/metrics/corpus.h"

namespace xtrain::scoring {
namespace {

using test::HasSubstr;

TEST(Writing, DecidesTheTokenizerOfSacreBleu) {
  struct Case {
    std::string output, reference, tokenizer;
    double value;  // From sacreBLEU 2.6.0, with that tokenizer.
  };
  for (const Case& expected : std::vector<Case>{
           {"小猫正在房间里吃饭。", "小猫正在房间里睡觉。", "zh", 66.063286},
           {"猫は部屋で食べています。", "猫は部屋で寝ています。", "char", 63.404663},
           {"แมวกินอยู่ในห้องของฉัน", "แมวนอนอยู่ในห้องของฉัน", "char", 82.324905},
           {"ឆ្មាកំពុងស៊ីក្នុងបន្ទប់", "ឆ្មាកំពុងដេកក្នុងបន្ទប់", "char", 78.485183},
           {"고양이가 내 방 안에서 먹고 있다.", "고양이가 내 방 안에서 자고 있다.", "13a",
            48.892302},
           {"ድመቷ፡በክፍሉ፡ውስጥ፡በላች።", "ድመቷ፡በክፍሉ፡ውስጥ፡ተኝታለች።", "intl", 70.710678},
       }) {
    const Score found = score("sacrebleu", {expected.output}, {{expected.reference}});
    EXPECT_NEAR(found.value, expected.value, 1e-6) << expected.reference;
    EXPECT_THAT(found.text, HasSubstr("|tok:" + expected.tokenizer + "|"));
  }
}

TEST(Writing, IsThatOfMostOfTheReferences) {
  const auto signature = [](const std::string& output, const std::string& reference) {
    return score("sacrebleu", {output}, {{reference}}).text;
  };
  for (const char* line : {"ແມວນອນຢູ່ໃນຫ້ອງ", "ကြောင်အိပ်နေသည်", "ཞི་མི་གཉིད་ཉལ་གྱི་འདུག", "ꀉꂿꄯꒉ"}) {
    EXPECT_THAT(signature("a", line), HasSubstr("tok:char"));
  }
  EXPECT_THAT(signature("a", "请运行 git commit --amend 修改 the message"), HasSubstr("tok:zh"));
  EXPECT_THAT(signature("小猫正在睡觉",
                        "The old name of the city, 北平, was in use for only a few "
                        "years in the middle of the last century."),
              HasSubstr("tok:13a"));
  EXPECT_THAT(score("!SacreBLEUEvaluator {tokenize: 13a}", {"a"}, {{"小猫正在睡觉"}}).text,
              HasSubstr("tok:13a"));
}

TEST(Writing, HoldsForEverySampleOfACorpus) {
  const Lines output{"猫は部屋で寝ています", "Tokyo Tower"};
  const References references{{output[0]}, {"Tokyo Towers"}};
  const auto evaluator = build_evaluator("sacrebleu");
  EXPECT_DOUBLE_EQ(evaluator->measure({}, output, references).value_of(std::vector<size_t>{1}),
                   value("!SacreBLEUEvaluator {tokenize: char}", output[1], references[1]));
}

TEST(Writing, GivesWordsToMetricsThatNeedSpaces) {
  EXPECT_EQ(value("bleu", "小猫正在睡觉。", {"小猫正在睡觉。"}), 1);
  EXPECT_DOUBLE_EQ(value("wer", "小狗正在睡觉。", {"小猫正在睡觉。"}), 1. / 7);
  EXPECT_DOUBLE_EQ(value("gleu", "小猫正在睡吧", {"小猫正在睡觉"}),
                   (5. + 4 + 3 + 2) / (6 + 5 + 4 + 3));
  // Marks stay with their letters, of which there are nine.
  EXPECT_DOUBLE_EQ(value("wer", "แมวนอนอยูดี", {"แมวนอนอยู่ดี a"}), 2. / 10);
  EXPECT_THAT(score("wer", {"猫"}, {{"小猫正在睡觉"}}).text, HasSubstr("divided into letters"));
}

TEST(Writing, LeavesSegmentedTextAndSingleWordsAlone) {
  EXPECT_DOUBLE_EQ(value("wer", "小狗 正在 睡觉 。", {"小猫 正在 睡觉 。"}), 1. / 4);
  EXPECT_DOUBLE_EQ(value("ter", "แมว กิน อยู่ ใน", {"แมว นอน อยู่ ใน"}), 25);
  EXPECT_EQ(value("wer", "アムステルダ", {"アムスタルダ"}), 1);
}

TEST(Writing, SetsTheOptionsOfTerThatAreLeftOpen) {
  const Score chinese = score("ter", {"小猫正在房间里吃饭。"}, {{"小猫正在房间里睡觉。"}});
  EXPECT_DOUBLE_EQ(chinese.value, 20);
  EXPECT_THAT(chinese.text, HasSubstr("tok:tercom|norm:yes|punct:yes|asian:yes"));
  const Score thai = score("ter", {"แมวนอนอยูดีๆ"}, {{"แมวนอนอยู่ดีๆ"}});
  EXPECT_DOUBLE_EQ(thai.value, 10);
  EXPECT_THAT(thai.text, HasSubstr("tok:letters"));
  EXPECT_EQ(value("!TEREvaluator {normalized: false, asian_support: false}", "小狗正在睡觉",
                  {"小猫正在睡觉"}),
            100);
}

TEST(EveryLineMetric, TakesCanonicallyEquivalentTextForEqual) {
  const std::string composed = "Vi\u1EC7t \uD55C \u1ECD\u0300r\u1ECD\u0300 \u0915\u093C caf\u00E9";
  const std::string decomposed =
      "Vie\u0302\u0323t \u1112\u1161\u11AB o\u0300\u0323ro\u0323\u0300 \u0958 cafe\u0301";
  for (const char* name : {"sacrebleu", "chrf", "chrf++", "ter", "bleu", "gleu", "wer", "cer",
                           "accuracy", "!FastBLEUEvaluator {}"}) {
    const double perfect = value(name, composed, {composed});
    EXPECT_EQ(value(name, decomposed, {composed}), perfect) << name;
    EXPECT_EQ(value(name, composed, {decomposed}), perfect) << name;
  }
  EXPECT_EQ(value("smatch", "(a / cafe\u0301)", {"(a / caf\u00E9)"}), 1);
}

TEST(EditRates, RefuseALineOverTheirLimit) {
  for (const auto& [name, limit] : {std::pair("cer", 200'000), {"wer", 200'000}, {"ter", 20'000}}) {
    const std::string longest = test::repeat("a ", limit);
    EXPECT_EQ(value(name, longest, {longest}), 0);
    EXPECT_THAT(
        test::error_of<LineRefused>([&] { score(name, {"a", longest + "b"}, {{"a"}, {"a"}}); }),
        test::AllOf(HasSubstr("line 2 of the output"),
                    HasSubstr(fmt::format("limit of {} for {}", limit, name))));
  }
}

}  // namespace
}  // namespace xtrain::scoring
