#include "xtrain/formats/span_labels.h"

#include "test/support/scratch.h"
#include "xtrain/base/strings.h"

namespace xtrain::test {
namespace {

// "|" ends a sentence.
std::optional<SpanScheme> scheme_of(std::string_view labels) {
  SchemeSurvey survey;
  for (const std::string_view label : split(labels, ' ')) {
    if (label == "|") {
      survey.end_sentence();
    } else {
      survey.add(label == "_" ? std::nullopt : std::optional(label));
    }
  }
  survey.end_sentence();
  return survey.scheme();
}

using Spans = std::vector<Span>;

Spans spans_in_labels(std::string_view labels) {
  const std::vector<std::string_view> words = split(labels, ' ');
  return spans_marked_by(Layer<std::string_view>(words.begin(), words.end()));
}

}  // namespace

TEST(SpanLabels, ShowTheirScheme) {
  EXPECT_EQ(scheme_of("B-A I-A O B-B"), SpanScheme::bio);
  EXPECT_EQ(scheme_of("B I I | B"), SpanScheme::bio);
  EXPECT_EQ(scheme_of("B-A I-A S-A"), SpanScheme::bio);
  EXPECT_EQ(scheme_of("I-A I-A B-A O I-B"), SpanScheme::iob1);
  for (const char* labels :
       {"B-A I-A E-A O S-B", "B-A I-A L-A U-B", "B-A M-A E-A | S-A", "B M E S", "B_A E_A"}) {
    EXPECT_EQ(scheme_of(labels), SpanScheme::bioes) << labels;
  }
  EXPECT_EQ(scheme_of("NOUN VERB | B-A O"), std::nullopt);
}

TEST(SpanLabels, KeepItThroughGapsAndSlips) {
  EXPECT_EQ(scheme_of("_ I-A E-A B-A _ O"), SpanScheme::bioes);
  EXPECT_EQ(scheme_of("B-A I-A O B-A O B-B O I-A"), SpanScheme::bio);
  EXPECT_EQ(scheme_of("B-A E-A S-A S-B B-A O"), SpanScheme::bioes);
  EXPECT_EQ(scheme_of(repeat("B M E S | ", 20) + "B S"), SpanScheme::bioes);
  EXPECT_EQ(scheme_of(repeat("B-A I-A O | ", 30) + "0 I-A"), SpanScheme::bio);
}

TEST(SpanLabels, AreNotTagsThatHappenToBeSuchLetters) {
  EXPECT_EQ(scheme_of("N V E N | M N L I"), SpanScheme::free);
  EXPECT_EQ(scheme_of("B B B I | I B | B"), SpanScheme::free);
}

TEST(SpanLabels, StackForNestedSpans) {
  EXPECT_EQ(spans_in_labels("B-ORG|B-LOC I-ORG|I-LOC I-ORG O B-PER"),
            (Spans{{0, 2, "LOC"}, {0, 3, "ORG"}, {4, 5, "PER"}}));
  EXPECT_EQ(spans_in_labels("B-A|I-B I-A I-A|I-B"), (Spans{{0, 1, "B"}, {0, 3, "A"}, {2, 3, "B"}}));
  EXPECT_EQ(spans_in_labels("B-A|S-A E-A|O O|B"), (Spans{{0, 1, "A"}, {0, 2, "A"}, {2, 3, ""}}));
}

TEST(SpanLabels, MayHaveABarInTheirType) {
  EXPECT_EQ(spans_in_labels("B-a|b I-a|b|B-c"), (Spans{{0, 2, "a|b"}, {1, 2, "c"}}));
  EXPECT_EQ(spans_in_labels("x|B-A"), Spans{});
  EXPECT_EQ(spans_in_labels("B-A|O|x"), (Spans{{0, 1, "A|O|x"}}));
  for (const char* label : {"O", "B", "B-a|b", "I-A|B-B", "O|B-A"})
    EXPECT_TRUE(is_span_label(label)) << label;
  for (const char* label : {"", "_", "|", "NOUN", "x|B-A", "O|x"})
    EXPECT_FALSE(is_span_label(label)) << label;
}

TEST(SpanLabels, AreWrittenOutermostFirst) {
  EXPECT_THAT(
      stacked_labels(Spans{{4, 5, "Z"}, {0, 2, "LOC"}, {0, 3, "ORG"}, {2, 3, ""}, {4, 5, "A"}}, 5),
      testing::ElementsAre("B-ORG|B-LOC", "I-ORG|I-LOC", "I-ORG|B", "O", "B-Z|B-A"));
  EXPECT_THROW(stacked_labels(Spans{{0, 2, "A"}, {1, 3, "B"}}, 3), Error);
  EXPECT_THROW(stacked_labels(Spans{{0, 2, "A"}}, 1), Error);
}

}  // namespace xtrain::test
