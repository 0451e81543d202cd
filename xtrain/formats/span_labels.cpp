#include "xtrain/formats/span_labels.h"

#include <algorithm>

#include "xtrain/base/error.h"
#include "xtrain/base/strings.h"
#include "xtrain/formats/sentence.h"

namespace xtrain {
namespace {

bool is_one_span_label(std::string_view label) {
  return label == "O" || SpanLabel(label).is_in_span();
}

// A bar divides two labels only if a label follows it. Any other is part of a type.
std::vector<std::string_view> labels_in_stack(std::string_view stack) {
  std::vector<std::string_view> labels;
  for (const std::string_view part : split(stack, '|')) {
    if (labels.empty() || is_one_span_label(part)) {
      labels.push_back(part);
    } else {
      labels.back() = {labels.back().data(), labels.back().size() + 1 + part.size()};
    }
  }
  return std::ranges::all_of(labels, is_one_span_label) ? labels : std::vector{stack};
}

}  // namespace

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

bool is_span_label(std::string_view label) {
  return !label.empty() && is_one_span_label(labels_in_stack(label).front());
}

std::vector<Span> spans_marked_by(const Layer<std::string_view>& labels) {
  std::vector<Span> spans;
  std::vector<std::optional<size_t>> open;  // At each depth, the span that may go on.
  for (size_t i = 0; i < labels.size(); ++i) {
    const std::vector<std::string_view> stack = labels_in_stack(labels[i].value_or(kNoValue));
    open.resize(stack.size());
    for (size_t depth = 0; depth < stack.size(); ++depth) {
      const SpanLabel label(stack[depth]);
      std::optional<size_t>& span = open[depth];
      if (label.is_in_span()) {
        if (!span || !label.continues() || spans[*span].type != label.type) {
          span = spans.size();
          spans.push_back({i, i, label.type});
        }
        ++spans[*span].end;
      }
      if (!label.is_open()) span.reset();
    }
  }
  std::ranges::sort(spans);
  return spans;
}

std::vector<std::string> stacked_labels(std::span<const Span> spans, size_t words) {
  std::vector<Span> outer_first(spans.begin(), spans.end());
  std::ranges::stable_sort(outer_first, [](const Span& a, const Span& b) {
    return a.begin != b.begin ? a.begin < b.begin : a.end > b.end;
  });
  std::vector<std::string> labels(words);
  std::vector<size_t> ends;  // Those of the spans around the present one.
  for (const auto& [begin, end, type] : outer_first) {
    while (!ends.empty() && ends.back() <= begin) ends.pop_back();
    if (end > (ends.empty() ? words : ends.back())) {
      throw Error("the span [{}, {}) crosses another or the end of its sentence", begin, end);
    }
    for (size_t i = begin; i < end; ++i) {
      labels[i] += fmt::format("{}{}{}{}", ends.empty() ? "" : "|", i == begin ? 'B' : 'I',
                               type.empty() ? "" : "-", type);
    }
    ends.push_back(end);
  }
  std::ranges::replace(labels, std::string(), std::string("O"));
  return labels;
}

}  // namespace xtrain
