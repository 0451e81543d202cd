#include "xtrain/metrics/bootstrap.h"

#include <algorithm>
#include <cmath>

#include "test/metrics/scoring.h"
#include "test/support/scratch.h"
#include "xtrain/base/strings.h"
#include "xtrain/metrics/document_evaluator.h"
#include "xtrain/metrics/error_rate.h"

namespace xtrain::scoring {
namespace {

SystemComparison bootstrap(const Evaluator& metric, const Lines& output, const Lines& baseline,
                           const References& references, BootstrapOptions options = {}) {
  return paired_bootstrap(metric.measure({}, output, references),
                          metric.measure({}, baseline, references), options);
}

std::array<double, 4> figures_of(const SystemComparison& result) {
  return {result.difference(), result.low, result.high, result.p};
}

// Knows only evaluate(), as a plugin's metric may.
class PlainMetric final : public Evaluator {
 public:
  explicit PlainMetric(const std::string& name) : inner_(build_evaluator(name)) {}

  Score evaluate(std::span<const std::string> hypotheses,
                 std::span<const std::vector<std::string>> references) const override {
    return inner_->evaluate(hypotheses, references);
  }

 private:
  std::shared_ptr<Evaluator> inner_;
};

Lines random_lines(uint64_t seed) {
  Random random(seed);
  Lines lines(12);
  for (std::string& line : lines) {
    for (const char32_t letter : random_symbols(random, 12))
      line += {static_cast<char>(letter), ' '};
  }
  return lines;
}

References sole_references(const Lines& lines) {
  References references;
  for (const std::string& line : lines) references.push_back({line});
  return references;
}

// Each sentence is rows that end in "|", of fields between commas.
Lines file_of(const Lines& sentences) {
  Lines lines;
  for (const std::string& sentence : sentences) {
    for (const std::string_view row : split(sentence, '|')) {
      lines.push_back(replace_all(row, ",", "\t"));
    }
  }
  return lines;
}

void expect_samples_score_as_files(const std::string& metric, const Lines& output,
                                   const Lines& reference) {
  const auto evaluator = build_evaluator(metric);
  const Measurement measured =
      evaluator->measure({}, file_of(output), sole_references(file_of(reference)));
  ASSERT_EQ(measured.sentences, reference.size()) << metric;
  for (const std::vector<size_t>& sample :
       {std::vector<size_t>{0}, {1}, {2}, {2, 0, 2}, {1, 1, 0}}) {
    const Score expected = evaluator->evaluate(
        file_of(lines_in(sample, output)), sole_references(file_of(lines_in(sample, reference))));
    EXPECT_EQ(measured.value_of(sample), expected.value) << metric;
  }
}

TEST(Bootstrap, FindsNothingBetweenIdenticalSystems) {
  EXPECT_THAT(figures_of(bootstrap(*build_evaluator("chrf"), kOutput, kOutput, kTwoReferences)),
              test::ElementsAre(0, 0, 0, 1));
}

TEST(Bootstrap, AgreesWithTheBinomialDistribution) {
  // The output alone is right on 3 lines of 6, and both on the rest. Of 64 resamples, 1, 6, 15, 20,
  // 15, 6 and 1 hold 0 to 6 of those lines.
  const Lines right(6, "a");
  const Lines half{"a", "a", "a", "b", "b", "b"};
  const auto accuracy = build_evaluator("accuracy");
  const SystemComparison gain =
      bootstrap(*accuracy, right, half, sole_references(right), {.resamples = 20000});
  EXPECT_EQ(gain.difference(), 0.5);
  EXPECT_NEAR(gain.low, 1.0 / 6, 1e-12);
  EXPECT_NEAR(gain.high, 5.0 / 6, 1e-12);
  EXPECT_NEAR(gain.p, 2.0 / 64, 0.005);

  const SystemComparison loss =
      bootstrap(*accuracy, half, right, sole_references(right), {.resamples = 20000});
  EXPECT_THAT(figures_of(loss), test::ElementsAre(-0.5, -gain.high, -gain.low, gain.p));
}

TEST(Bootstrap, DescribesAClearGain) {
  EXPECT_EQ(bootstrap(*build_evaluator("wer"), {"a b", "c d"}, {"a x", "c x"}, {{"a b"}, {"c d"}})
                .describe(),
            "WER: 0.00% (0 edits / 4 words)\n"
            "  baseline: WER: 50.00% (2 edits / 4 words)\n"
            "  difference: 0.0000 - 0.5000 = -0.5000, 95% interval [-0.5000, -0.5000], p = 0.002");
}

TEST(Bootstrap, SumsGiveWhatEvaluatingEachResampleGives) {
  References references = sole_references(random_lines(3));
  for (size_t i = 0; i < references.size(); i += 2) references[i].push_back(random_lines(4)[i]);
  const auto run = [&](const Evaluator& metric, uint64_t seed) {
    return figures_of(bootstrap(metric, random_lines(1), random_lines(2), references, {50, seed}));
  };
  for (const char* name : {"bleu", "sacrebleu", "!FastBLEUEvaluator {}", "chrf", "chrf++", "ter",
                           "gleu", "wer", "cer"}) {
    const auto summed = run(*build_evaluator(name), 1);
    EXPECT_EQ(summed, run(PlainMetric(name), 1)) << name;
    EXPECT_NE(summed, run(*build_evaluator(name), 2)) << name;
  }
}

TEST(Bootstrap, SourcesStayWithTheirLines) {
  struct Copying final : Evaluator {
    Score evaluate(std::span<const std::string>, std::span<const Lines>) const override {
      return {};
    }
    Score evaluate_with_sources(std::span<const std::string> sources,
                                std::span<const std::string> hypotheses,
                                std::span<const Lines>) const override {
      return {.value = std::ranges::equal(sources, hypotheses) ? 1.0 : 0.0};
    }
  };
  const std::vector<size_t> sample{2, 0, 0};
  EXPECT_EQ(Copying().measure(kOutput, kOutput, kOneReference).value_of(sample), 1);
}

TEST(Bootstrap, TreebanksAreSampledByTheReferencesSentences) {
  const Lines reference{"1,Owls,_,NOUN,_,_,2,nsubj,_,_|2,hoot,_,VERB,_,_,0,root,_,_|",
                        "1,can,_,AUX,_,_,0,root,_,_|2,not,_,PART,_,_,1,advmod,_,_|",
                        "1,Go,_,VERB,_,_,0,root,_,_|2,on,_,ADV,_,_,1,advmod,_,_|"};
  // Joins two words, and cuts a sentence in two.
  const Lines output{"1,Owls,_,VERB,_,_,2,nsubj,_,_|2,hoot,_,VERB,_,_,0,root,_,_|",
                     "1,cannot,_,AUX,_,_,0,root,_,_|",
                     "1,Go,_,VERB,_,_,0,root,_,_||1,on,_,ADV,_,_,0,root,_,_|"};
  for (const char* name : {"tokens", "sentences", "words", "upos", "las", "mlas"}) {
    expect_samples_score_as_files(name, output, reference);
  }

  const Lines joined{
      "1,Owls,_,_,_,_,0,root,_,_|2,hootcan,_,_,_,_,1,dep,_,_|3,not,_,_,_,_,1,dep,_,_|",
      reference[2]};
  const auto words = build_evaluator("words");
  const Measurement measured =
      words->measure({}, file_of(joined), sole_references(file_of(reference)));
  EXPECT_DOUBLE_EQ(measured.value_of(std::vector<size_t>{0}), 2.0 / 4);
  EXPECT_DOUBLE_EQ(measured.value_of(std::vector<size_t>{1}), 2.0 / 3);
}

TEST(Bootstrap, SpansAndGraphsAreSampledBySentence) {
  expect_samples_score_as_files("span_f1", {"a,B-X|b,I-X|", "c,B-X|d,B-Y|", "e,O|"},
                                {"a,B-X|b,I-X|", "c,B-X|d,O|", "e,B-Y|"});
  expect_samples_score_as_files("brackets", {"(S (A (T a)))|", "(S (T b))|", "(S (B (T c)))|"},
                                {"(S (A (T a)))|", "(S (A (T b)))|", "(X (C (T c)))|"});
  expect_samples_score_as_files("smatch", {"(a / cat)|", "(a / go :ARG0 (b / boy))|", "(a / dog)|"},
                                {"(a / cat)|", "(a / go :ARG1 (b / boy))|", "(a / owl :quant 2)|"});
}

TEST(Bootstrap, LeavesOutUndefinedResamples) {
  const auto f1 = build_evaluator("fmeasure");
  const SystemComparison some = bootstrap(*f1, {"1", "0"}, {"0", "0"}, {{"1"}, {"0"}});
  EXPECT_EQ(some.low, 1);
  EXPECT_EQ(some.high, 1);
  EXPECT_TRUE(std::isnan(bootstrap(*f1, {"0", "0"}, {"0", "0"}, {{"0"}, {"0"}}).p));
}

TEST(Bootstrap, ResamplesWriteNothing) {
  const test::Scratch scratch;
  const Path file = scratch / "scores.yaml";
  const WEREvaluator wer({{.write_sentence_scores = OutputFile{file}}});
  const Measurement measured = wer.measure({}, kOutput, kOneReference);
  ASSERT_TRUE(std::filesystem::remove(file));
  paired_bootstrap(measured, measured, {});
  EXPECT_FALSE(exists(file));
}

TEST(Bootstrap, RefusesWhatItCannotResample) {
  struct WholeFiles final : DocumentEvaluator {
    Score evaluate_documents(const Document&, const Document&) const override {
      return {.metric = "whole"};
    }
  };
  const auto refusal = [](const Evaluator& metric, const Lines& lines) {
    return test::error_of([&] { bootstrap(metric, lines, lines, sole_references(lines)); });
  };
  EXPECT_THAT(
      refusal(*build_evaluator("!ExternalEvaluator {command: exit 1, name: comet}"), kOutput),
      test::HasSubstr("'comet' cannot compare systems"));
  EXPECT_THAT(refusal(WholeFiles(), kOutput), test::HasSubstr("'whole' cannot compare systems"));
  EXPECT_THAT(refusal(*build_evaluator("bleu"), {"a"}), test::HasSubstr("at least 2 sentences"));
}

}  // namespace
}  // namespace xtrain::scoring
