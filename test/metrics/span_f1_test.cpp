#include "xtrain/metrics/span_f1.h"

#include "test/metrics/scoring.h"
#include "test/support/scratch.h"
#include "xtrain/base/strings.h"

namespace xtrain::scoring {
namespace {

Score compare_spans(const Lines& output, const Lines& reference,
                    const std::vector<int>& column = {}) {
  return SpanF1Evaluator({column}).evaluate_documents({"out", output}, {"ref", reference});
}

// Labels with spaces between them; "|" ends a sentence.
Lines labelled(std::string_view labels) {
  Lines lines;
  for (const std::string_view label : split(labels, ' ')) {
    lines.push_back(label == "|" ? "" : fmt::format("word\t{}", label));
  }
  return lines;
}

double span_f1(std::string_view output, std::string_view reference) {
  return compare_spans(labelled(output), labelled(reference)).value;
}

TEST(SpanF1, ASpanNeedsItsTypeAndBothEnds) {
  EXPECT_EQ(
      compare_spans(labelled("B-A I-A O B-B B-A O B-A"), labelled("B-A I-A O B-A B-A I-A O")).text,
      "Span F1: 28.57% (P 25.00% = 1 / 4, R 33.33% = 1 / 3)");
}

TEST(SpanF1, ReadsEverySchemeAlike) {
  for (const char* output :
       {"I-A I-A I-A B-A O I-B I-A", "B-A I-A E-A S-A O S-B S-A", "B-A I-A L-A U-A O U-B U-A",
        "I-A I-A E-A I-A O I-B I-A", "B-A M-A E-A S-A O S-B S-A"}) {
    EXPECT_EQ(span_f1(output, "B-A I-A I-A B-A O B-B B-A"), 1) << output;
  }
  EXPECT_EQ(span_f1("I I B", "B I B"), 1);
  EXPECT_EQ(span_f1("B-art-work I-art-film", "B-art-work B-art-film"), 1);
}

TEST(SpanF1, ASpanEndsWithItsSentence) { EXPECT_EQ(span_f1("B-A | I-A", "B-A | B-A"), 1); }

TEST(SpanF1, AStrangeLabelInTheOutputIsNoSpan) {
  EXPECT_EQ(span_f1("B-A <unk> I-A _ IN", "B-A O B-A O O"), 1);
}

TEST(SpanF1, LeavesOutWordsThatTheReferenceDoesNotAnnotate) {
  EXPECT_EQ(compare_spans(labelled("B-A I-A B-B O B-A"), labelled("B-A _ _ O O")).text,
            "Span F1: 66.67% (P 50.00% = 1 / 2, R 100.00% = 1 / 1)");
  EXPECT_THAT(test::error_of([] { span_f1("O", "_"); }), test::HasSubstr("every word has _"));
}

TEST(SpanF1, AReferenceWithoutOHasUnderscoresOutsideItsSpans) {
  EXPECT_DOUBLE_EQ(span_f1("B-A I-A B-B _", "B-A I-A _ _"), 2.0 / 3);
  EXPECT_EQ(span_f1("B E S", "B E _"), 1) << "every character is in some word";
}

TEST(SpanF1, FindsTheLabelsAmongCommentsBlankWordsAndLaterColumns) {
  const Lines reference{"# text = # x", "1\t#\tB-A\u00A0\t-", "2\t \tI-A\t-", "3\tx\tB-B\tann"};
  const Lines output{"1\t#\tB-A\t_", "2\t \tI-A\t_", "3\tx\tO\t_"};
  EXPECT_DOUBLE_EQ(compare_spans(output, reference).value, 2.0 / 3);
  EXPECT_EQ(compare_spans({" \tB-A", "e\u0301\tO"}, {" \tB-A", "\u00E9\tO"}, {2}).value, 1);
}

TEST(SpanF1, NoSpansScoreZero) {
  EXPECT_EQ(span_f1("O", "O"), 0);
  EXPECT_EQ(score("span_f1", {}, {}).value, 0);
  EXPECT_EQ(score("span_f1", {}, {}).metric, "span_f1");
}

TEST(SpanF1, TakesAnyColumnAndLayout) {
  const Lines reference{"-DOCSTART- -X- O", "", "Oslo B-NP B-LOC", "\t", "", "# O O"};
  const Lines output{"Oslo\tB-NP\tB-PER", "", "#\tO\tO", ""};
  EXPECT_EQ(compare_spans(output, reference).value, 0);
  EXPECT_EQ(compare_spans(output, reference, {2}).value, 1);
  EXPECT_EQ(compare_spans({"B-LOC", "", "O"}, reference).value, 1);
}

Score spans_by(const std::string& evaluator, const Lines& output, const Lines& reference) {
  return build_evaluator(evaluator)->evaluate_documents({"out", output}, {"ref", reference});
}

TEST(SpanF1, CountsNestedSpansAtAnyDepth) {
  const char* reference = "B-ORG|B-LOC I-ORG|I-LOC I-ORG";
  EXPECT_EQ(span_f1(reference, reference), 1);
  EXPECT_DOUBLE_EQ(span_f1("B-LOC I-LOC O", reference), 2.0 / 3);
  EXPECT_EQ(span_f1("B-ORG|B-LOC I-ORG I-ORG", reference), 0.5);
  EXPECT_DOUBLE_EQ(span_f1("B-A|B-A", "B-A"), 2.0 / 3) << "a span is matched once";
}

TEST(SpanF1, PoolsSeveralColumns) {
  const Lines reference{"#\tsource\t[2009-10-17]", "1\tFC\tB-ORG\tO", "2\tKiel\tI-ORG\tB-LOC"};
  const Lines output{"1\tFC\tO\tO", "2\tKiel\tB-LOC\tO"};
  EXPECT_EQ(spans_by("!SpanF1Evaluator {column: [3, 4]}", output, reference).text,
            "Span F1: 66.67% (P 100.00% = 1 / 1, R 50.00% = 1 / 2)");
  EXPECT_EQ(spans_by("!SpanF1Evaluator {column: 3}", output, reference).text,
            "Span F1: 0.00% (P 0.00% = 0 / 1, R 0.00% = 0 / 1)");
  EXPECT_EQ(spans_by("!SpanF1Evaluator {column: null}", output, reference).text,
            "Span F1: 0.00% (P 0.00% = 0 / 0, R 0.00% = 0 / 1)");
  EXPECT_THAT(SpanF1Evaluator({.column = {3, 4}})
                  .subject({"ref", reference}, Lines{"id", "form", "outer", "inner"})
                  .columns,
              test::ElementsAre("outer", "inner"));
}

TEST(SpanF1, ScoresOneTypeOrListsThemAll) {
  const Lines output = labelled("B-PER B-PER | B-LOC B-EVENT");
  const Lines reference = labelled("B-PER B-LOC | B-LOC B-LOC");
  const Score one = spans_by("!SpanF1Evaluator {type: PER}", output, reference);
  EXPECT_EQ(one.metric, "span_f1_PER");
  EXPECT_EQ(one.text, "Span F1 of PER: 66.67% (P 50.00% = 1 / 2, R 100.00% = 1 / 1)");
  EXPECT_EQ(test::error_of([&] { spans_by("!SpanF1Evaluator {type: EVENT}", output, reference); }),
            "ref has no span of the type 'EVENT'; its types are LOC, PER");

  const Score all = spans_by("span_f1_by_type", output, reference);
  EXPECT_EQ(all.metric, "span_f1_by_type");
  EXPECT_EQ(all.value, 0.5);
  EXPECT_EQ(all.text,
            "Span F1: 50.00% (P 50.00% = 2 / 4, R 50.00% = 2 / 4)\n"
            "  type         P        R       F1   count\n"
            "  EVENT    0.00%    0.00%    0.00%       0\n"
            "  LOC    100.00%   33.33%   50.00%       3\n"
            "  PER     50.00%  100.00%   66.67%       1");
}

TEST(SpanF1, RefusesArgumentsThatClash) {
  const auto fault = [](const std::string& args) {
    return test::error_of([&] { build_evaluator("!SpanF1Evaluator " + args); });
  };
  EXPECT_THAT(fault("{type: PER, by_type: true}"), test::HasSubstr("either 'type' or 'by_type'"));
  EXPECT_THAT(fault("{column: [3, 3]}"), test::HasSubstr("each column once"));
  EXPECT_THAT(fault("{column: [3, 0]}"), test::HasSubstr("at least 1"));
}

TEST(SpanF1, FaultsNameTheirPlace) {
  const auto fault = [](const Lines& output, const Lines& reference,
                        const std::vector<int>& column = {}) {
    return test::error_of([&] { compare_spans(output, reference, column); });
  };
  EXPECT_EQ(fault(labelled("O | | O"), labelled("O | O O")),
            "the sentence at out:4 has 1 word but that at ref:3 has 2");
  EXPECT_EQ(fault(labelled("O"), labelled("O | O")),
            "out has 1 sentence but ref has 2; the first without a partner is at ref:3");
  EXPECT_EQ(fault({"a O", "b O"}, {"", "a O", "c O"}),
            "out:2 has 'b' where ref:3 has 'c'; the two files must have the same words");
  EXPECT_EQ(fault({"a O"}, {"a O"}, {3}), "out:1: expected a label in column 3, got 2 columns");
  EXPECT_EQ(fault({"a O"}, {"a NOUN"}),
            "ref:1: expected a label such as O, B-PER or I-PER, got 'NOUN'");
}

}  // namespace
TEST(SpanF1, ReadsAnAttributeOfConllu) {
  const auto lines = [](const std::string& second) {
    return std::vector<std::string>{"# text = a b", "1\ta\t_\t_\t_\t_\t_\t_\t_\tNE=B-X|A=b",
                                    "2\tb\t_\t_\t_\t_\t_\t_\t_\t" + second};
  };
  EXPECT_DOUBLE_EQ(SpanF1Evaluator({.attribute = "NE"})
                       .evaluate_documents({"out", lines("_")}, {"gold", lines("NE=B-X")})
                       .value,
                   2.0 / 3);
}

TEST(SpanF1, ComparesTheWordsAfterAColumnOfNumbers) {
  EXPECT_THAT(test::error_of(
                  [] { compare_spans({"1\tin\tO", "2\tOslo\tB-A"}, {"1\tin\tO", "2\tHuế\tB-A"}); }),
              testing::HasSubstr("out:2 has 'Oslo' where ref:2 has 'Huế'"));
}

}  // namespace xtrain::scoring
