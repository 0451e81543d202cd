#include "xtrain/annotators/span_models.h"

#include <algorithm>
#include "xtrain/base/strings.h"
#include "xtrain/formats/annotation.h"
#include "xtrain/formats/brackets.h"
#include "xtrain/formats/span_labels.h"

namespace xtrain {
namespace {

// The numbers that tie a phrase to a trace, as in NP-SBJ-1 and NP=2, go with the traces.
std::string_view without_index(std::string_view label) {
  while (true) {
    const size_t last = label.find_last_not_of("0123456789");
    if (last == 0 || last >= label.size() - 1 || (label[last] != '-' && label[last] != '='))
      return label;
    label = label.substr(0, last);
  }
}

std::optional<std::vector<Span>> phrases_of(const Sentence& sentence, bool function_tags) {
  if (!sentence.is_bracketed) throw InputError("a !ConstituencyParser needs a !BracketReader");
  std::vector<Span> spans = constituents(sentence);
  for (Span& span : spans)
    span.type = function_tags ? without_index(span.type) : without_function_tags(span.type);
  return spans.empty() ? std::nullopt : std::optional(spans);
}

std::optional<std::vector<Span>> entities_of(const Sentence& sentence, const std::string& column) {
  if (is_attribute(*sentence.columns, column))
    throw InputError("a !SpanTagger needs a column '{}', since MISC cannot hold stacks", column);
  const Layer<std::string_view> labels = sentence.labels(column);
  if (std::ranges::count(labels, std::optional<std::string_view>()) > 0) return std::nullopt;
  std::vector<Span> spans = spans_marked_by(labels);
  // Spans of the same words keep the order of their stack.
  std::ranges::stable_sort(spans, {}, [&](const Span& span) {
    const std::vector<std::string_view> stack = split(labels[span.begin].value(), '|');
    const auto type_of = [](std::string_view label) { return SpanLabel(label).type; };
    return std::ranges::find(stack, span.type, type_of) - stack.begin();
  });
  for (const Span& span : spans) {
    const auto crosses = [&](const Span& other) {
      return span.begin < other.begin && other.begin < span.end && span.end < other.end;
    };
    const auto other = std::ranges::find_if(spans, crosses);
    if (other == spans.end()) continue;
    throw sentence.error(
        sentence.words[other->begin].line,
        fmt::format("this {} crosses a {}, but spans may only lie within each other", other->type,
                    span.type));
  }
  return spans;
}

}  // namespace

ConstituencyParser::ConstituencyParser(const Args& args, Context& context)
    : SpanHead(args.spans,
               {.read = [keeps = args.function_tags](
                            const Sentence& sentence) { return phrases_of(sentence, keeps); },
                .write = set_constituents,
                .is_tree = true,
                .column = "parse"},
               context) {}

SpanTagger::SpanTagger(const Args& args, Context& context)
    : SpanHead(args.spans,
               {.read = [column = args.column](
                            const Sentence& sentence) { return entities_of(sentence, column); },
                .write =
                    [column = args.column](Sentence& sentence, std::span<const Span> spans) {
                      for (size_t word = 0;
                           const std::string& label : stacked_labels(spans, sentence.size()))
                        sentence.set(word++, column, label);
                    },
                .is_tree = false,
                .column = args.column},
               context) {}

bool SpanTagger::knows_label(std::string_view column, std::string_view /*form*/,
                             std::string_view value) const {
  return predicted_columns().value().contains(column) &&
         std::ranges::all_of(split(value, '|'), [&](std::string_view label) {
           return label == "O" ||
                  (SpanLabel(label).is_in_span() && knows_type(SpanLabel(label).type));
         });
}

}  // namespace xtrain
