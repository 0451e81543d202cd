#include "xtrain/formats/span_labels.h"

#include "xtrain/formats/sentence.h"

namespace xtrain {

SpanLabel::SpanLabel(std::string_view label) {
  if (label.empty() || (label.size() > 1 && label[1] != '-' && label[1] != '_')) return;
  const auto is = [&](std::string_view letters) { return label.find_first_of(letters) == 0; };
  if (is("B")) place = Place::begin;
  if (is("IM")) place = Place::inside;
  if (is("EL")) place = Place::end;
  if (is("SU")) place = Place::single;
  if (is_in_span() && label.size() > 1) type = label.substr(2);
}

bool needs_open_span(SpanScheme scheme, const SpanLabel& label) {
  if (scheme == SpanScheme::iob1) return label.place == SpanLabel::Place::begin;
  return scheme != SpanScheme::free && label.continues();
}

bool may_follow(SpanScheme scheme, const SpanLabel& before, const SpanLabel& label) {
  if (needs_open_span(scheme, label)) return before.is_open() && before.type == label.type;
  return !closes_spans(scheme) || !before.is_open();
}

void SchemeSurvey::add(std::optional<std::string_view> label) {
  (label ? sentence_has_label_ : sentence_has_gap_) = true;
  if (!label) return before_.reset();
  has_only_typed_spans_ &= !SpanLabel(*label).type.empty();
  follow(*label);
}

void SchemeSurvey::follow(std::string_view label) {
  const SpanLabel own(label);
  has_inside_ |= own.place == SpanLabel::Place::inside;
  has_end_ |= own.place == SpanLabel::Place::end;
  if (own.type.empty() && label != "O" && label != kNoValue) {
    ++untyped_;
    if (!own.is_in_span()) ++strays_;
  }
  if (before_) {
    const SpanLabel before(*before_);
    if (own.is_in_span() && !(own.continues() && may_follow(SpanScheme::bio, before, own)))
      ++spans_;
    for (size_t i = 0; i < slips_.size(); ++i) {
      if (!may_follow(static_cast<SpanScheme>(i), before, own)) ++slips_[i];
    }
  }
  before_ = label;
}

void SchemeSurvey::end_sentence() {
  follow("O");
  has_mixed_sentence_ |= sentence_has_gap_ && sentence_has_label_;
  sentence_has_gap_ = sentence_has_label_ = false;
}

// Single letters may be tags of another kind, so they must obey the scheme more closely.
bool SchemeSurvey::obeys(SpanScheme scheme) const {
  constexpr int64_t kSpansPerRareSlip = 20;
  const int64_t slips = slips_.at(static_cast<size_t>(scheme));
  if (kSpansPerRareSlip * untyped_ < spans_) return 2 * slips < spans_;
  return slips == 0 || kSpansPerRareSlip * (slips + strays_) < spans_;
}

std::optional<SpanScheme> SchemeSurvey::scheme() const {
  using enum SpanScheme;
  if (!has_inside_ && !has_end_) return std::nullopt;
  if (has_end_ && obeys(bioes)) return bioes;
  const auto slips = [&](SpanScheme one) { return slips_.at(static_cast<size_t>(one)); };
  const SpanScheme best = !has_end_ && slips(iob1) < slips(bio) ? iob1 : bio;
  return obeys(best) ? best : free;
}

std::vector<Span> spans_marked_by(const Layer<std::string_view>& labels) {
  std::vector<Span> spans;
  bool open = false;
  for (size_t i = 0; i < labels.size(); ++i) {
    const SpanLabel label(labels[i].value_or(kNoValue));
    if (label.is_in_span()) {
      const bool continues = open && label.continues() && spans.back().type == label.type;
      if (!continues) spans.push_back({i, i, label.type});
      ++spans.back().end;
    }
    open = label.is_open();
  }
  return spans;
}

}  // namespace xtrain
