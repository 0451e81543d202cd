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

}  // namespace xtrain::test
