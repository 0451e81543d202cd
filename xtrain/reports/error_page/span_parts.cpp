#include <algorithm>

#include "xtrain/reports/error_page/parts.h"
#include "xtrain/reports/error_page/span_drawing.h"
#include "xtrain/reports/error_page/tables.h"

namespace xtrain {
namespace {

// What sets the part for phrases apart from that for entities.
struct SpanPartKind {
  std::string_view name;
  std::string_view title;
  std::string_view label;
  decltype(&lay_out_phrases) lay_out;
};

ErrorBreakdown span_breakdown(std::span<const JudgedPair> pairs) {
  ErrorBreakdown counts;
  for (const JudgedPair& pair : pairs) {
    const auto item = [&](const JudgedSpan& span) -> ErrorBreakdown::Item {
      return {span.key.type, span.key.end - span.key.begin, pair.reference.words.size(),
              span.judgement};
    };
    for (const JudgedSpan& span : pair.reference.spans) counts.add_reference(item(span));
    for (const JudgedSpan& span : pair.output.spans) counts.add_output(item(span));
  }
  return counts;
}

PageData span_confusions(std::span<const JudgedPair> pairs, std::string_view label) {
  LabelConfusions labels, tags;
  for (const auto& [output, reference] : pairs) {
    const std::vector<const JudgedSpan*> rivals = rivals_of(reference, output);
    for (size_t i = 0; i < rivals.size(); ++i) {
      if (rivals[i] != nullptr)
        labels.add(reference.spans[i].key.type, rivals[i]->key.type, reference.line);
    }
    for (size_t i = 0; i < output.words.size(); ++i) {
      if (output.words[i].judgement == Judgement::wrong)
        tags.add(reference.words[i].tag, output.words[i].tag, reference.line);
    }
  }
  PageData tables = PageData::array();
  labels.append_to(tables, fmt::format("{}s", label));
  tags.append_to(tables, "Tags");
  return tables;
}

// The spans that are missed or extra. One with a wrong label is both, but counts once.
size_t span_errors(const JudgedPair& pair) {
  const auto wrong = [](const JudgedSentence& sentence) {
    return std::ranges::count(sentence.spans, Judgement::wrong, &JudgedSpan::judgement);
  };
  const auto is_set = [](const JudgedSpan* rival) { return rival != nullptr; };
  return wrong(pair.output) + wrong(pair.reference) -
         std::ranges::count_if(rivals_of(pair.reference, pair.output), is_set);
}

PageData span_sample(const JudgedPair& pair, const SpanPartKind& kind) {
  const auto view = [&](const JudgedSentence& sentence, std::string_view name,
                        const JudgedSentence& other, std::string_view other_name) {
    PageData shown{{"name", name}, {"line", sentence.line}};
    if (sentence.words.size() + sentence.spans.size() <= kLargestDrawing)
      shown["drawing"] = kind.lay_out(sentence, other, other_name);
    return shown;
  };
  return {{"id", ""},
          {"views", PageData::array({view(pair.reference, "reference", pair.output, "output"),
                                     view(pair.output, "output", pair.reference, "reference")})}};
}

bool has_typed_span(const JudgedPair& pair) {
  return std::ranges::any_of(pair.reference.spans,
                             [](const JudgedSpan& span) { return !span.key.type.empty(); });
}

PageData span_part(std::span<const JudgedPair> pairs, const SpanPartKind& kind,
                   std::string_view note) {
  const ErrorBreakdown counts = span_breakdown(pairs);
  PageData tables = PageData::array();
  if (std::ranges::any_of(pairs, has_typed_span)) tables.push_back(counts.by_label(kind.label));
  tables.push_back(counts.by_length("Span length"));
  tables.push_back(counts.by_sentence_length());
  std::vector<size_t> errors;
  for (const JudgedPair& pair : pairs) errors.push_back(span_errors(pair));
  return {
      {"kind", kind.name},
      {"title", kind.title},
      {"note", note},
      {"tables", std::move(tables)},
      {"confusions", span_confusions(pairs, kind.label)},
      {"worst", worst_sentences(errors, [&](size_t i) { return span_sample(pairs[i], kind); })}};
}

}  // namespace

PageData phrase_part(std::span<const JudgedPair> pairs) {
  return span_part(pairs, {"phrases", "Phrases", "Label", lay_out_phrases},
                   "Words that the metric deletes, such as punctuation, do not count in a span.");
}

PageData entity_part(std::span<const JudgedPair> pairs) {
  return span_part(pairs, {"entities", "Entities", "Type", lay_out_entities},
                   "A span is right if it has the right type and both of its ends are right.");
}

}  // namespace xtrain
