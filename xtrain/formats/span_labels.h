#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>
#include "xtrain/formats/sentence.h"

namespace xtrain {

// A word's place in a span: "B-PER", or "B" where spans have no types. BMES writes M for I, and
// BILOU writes L and U for E and S.
struct SpanLabel {
  enum class Place : uint8_t { outside, begin, inside, end, single };

  // Any label of another shape is outside.
  explicit SpanLabel(std::string_view label);

  bool is_in_span() const { return place != Place::outside; }
  // Whether the span may go on after this word, and whether it may have begun before.
  bool is_open() const { return place == Place::begin || place == Place::inside; }
  bool continues() const { return place == Place::inside || place == Place::end; }

  Place place = Place::outside;
  std::string_view type;
};

// Whether it is "O", a word's place in a span, or a stack of these such as "I-ORG|B-LOC".
bool is_span_label(std::string_view label);

// The spans, sorted. Any label that cannot continue a span begins one, which is why all schemes are
// read alike. Nested spans are written as stacks, outermost first: each depth is read by itself,
// and a word with a lower stack is outside there.
std::vector<Span> spans_marked_by(const Layer<std::string_view>& labels);

// The stacks of BIO labels that mark these spans, which may come in any order. Of spans with the
// same words, the earlier is the outer. Throws if two spans cross.
std::vector<std::string> stacked_labels(std::span<const Span> spans, size_t words);

enum class SpanScheme : uint8_t {
  free,   // Any label may follow any.
  bio,    // Every span has a first word.
  iob1,   // B only separates two adjacent spans of one type.
  bioes,  // Every span has a first and a last word. Also BILOU and BMES.
};
constexpr auto names_of(SpanScheme /*unused*/) {
  return std::array{"free", "BIO", "IOB1", "BIOES"};
}

// Whether the label must follow an open one of its type.
bool needs_open_span(SpanScheme scheme, const SpanLabel& label);
// Whether an open label must be followed by one that needs it.
constexpr bool closes_spans(SpanScheme scheme) { return scheme == SpanScheme::bioes; }
// A sentence's edges count as "O".
bool may_follow(SpanScheme scheme, const SpanLabel& before, const SpanLabel& label);

// Finds the scheme of a column from its labels.
class SchemeSurvey {
 public:
  // Adds a word's label, or nothing for a word that is not annotated.
  void add(std::optional<std::string_view> label);
  void end_sentence();

  // The scheme, or nothing if no span has a second word. Annotators make mistakes, so labels that
  // clearly mark spans need only obey the scheme in most spans.
  std::optional<SpanScheme> scheme() const;
  bool obeys(SpanScheme scheme) const;
  // Whether the words without a label are those outside spans: they share sentences with labels
  // such as "B-PER", and no word has "O" or a label of another kind.
  bool gaps_are_outside() const { return has_mixed_sentence_ && has_only_typed_spans_; }

 private:
  void follow(std::string_view label);

  std::optional<std::string> before_ = "O";
  std::array<int64_t, names_of(SpanScheme{}).size()> slips_{};
  int64_t spans_ = 0;
  bool has_inside_ = false;
  bool has_end_ = false;
  int64_t untyped_ = 0;  // Labels that are neither "O" nor of a typed span.
  int64_t strays_ = 0;   // Those of them that are no span label at all.
  bool has_only_typed_spans_ = true;
  bool sentence_has_gap_ = false;
  bool sentence_has_label_ = false;
  bool has_mixed_sentence_ = false;
};

}  // namespace xtrain
