#include "xtrain/metrics/span_f1.h"

#include <fmt/ranges.h>
#include <algorithm>
#include <map>
#include <set>
#include "xtrain/formats/span_labels.h"
#include "xtrain/metrics/labelled_words.h"
#include "xtrain/metrics/matches.h"
#include "xtrain/text/unicode.h"

namespace xtrain {
namespace {

using MatchesByType = std::map<std::string_view, Matches>;

// Where the reference is not annotated, there is no span.
std::vector<Span> spans_of(const LabelledSentence& words, const LabelledSentence& gold) {
  Layer<std::string_view> labels(words.size());
  for (size_t i = 0; i < words.size(); ++i) {
    if (gold[i].label != kNoValue) labels[i] = words[i].label;
  }
  return spans_marked_by(labels);
}

// A span may be in another column or at another depth than its partner.
MatchesByType match_spans(std::span<const LabelledFiles> columns, size_t sentence) {
  MatchesByType matches;
  std::multiset<Span> unmatched;
  for (const auto& [output, reference] : columns) {
    for (const Span& span : spans_of(reference[sentence], reference[sentence])) {
      ++matches[span.type].in_reference;
      unmatched.insert(span);
    }
  }
  for (const auto& [output, reference] : columns) {
    for (const Span& span : spans_of(output[sentence], reference[sentence])) {
      ++matches[span.type].in_output;
      if (!unmatched.extract(span).empty()) ++matches[span.type].correct;
    }
  }
  return matches;
}

std::string_view span_type_name(std::string_view type) { return type.empty() ? "(none)" : type; }

void expect_span_type(const Path& reference, const MatchesByType& totals, std::string_view wanted) {
  std::vector<std::string_view> types;
  for (const auto& [type, matches] : totals) {
    if (matches.in_reference == 0) continue;
    if (type == wanted) return;
    types.push_back(span_type_name(type));
  }
  throw InputError("{} has no span of the type '{}'; {}", reference.string(), wanted,
                   types.empty() ? "it has no spans at all"
                                 : fmt::format("its types are {}", fmt::join(types, ", ")));
}

// Each line has a line break before it.
std::string span_type_table(const MatchesByType& totals) {
  size_t width = std::string_view("type").size();
  for (const auto& entry : totals)
    width = std::max(width, to_characters(span_type_name(entry.first)).size());
  std::string table =
      fmt::format("\n  {:{}} {:>8} {:>8} {:>8} {:>7}", "type", width, "P", "R", "F1", "count");
  for (const auto& [type, matches] : totals) {
    table += fmt::format("\n  {:{}} {:7.2f}% {:7.2f}% {:7.2f}% {:7}", span_type_name(type), width,
                         100 * matches.precision(), 100 * matches.recall(), 100 * matches.f1(),
                         matches.in_reference);
  }
  return table;
}

}  // namespace

void SpanF1Evaluator::Args::check(Problems& problems) const {
  if (!column.empty() && attribute)
    problems.error("attribute", "give either 'column' or 'attribute'");
  if (std::set(column.begin(), column.end()).size() < column.size())
    problems.error("column", "name each column once");
  if (type && by_type) problems.error("by_type", "give either 'type' or 'by_type'");
}

Measurement SpanF1Evaluator::measure_documents(const Document& output,
                                               const Document& reference) const {
  const std::vector<LabelledFiles> columns =
      args_.attribute ? std::vector{read_label_attribute(output, reference, *args_.attribute)}
                      : read_label_columns(output, reference, args_.column);
  const std::string only = to_composed(args_.type.value_or(""));
  std::vector<Matches> by_sentence(columns[0].reference.size());
  MatchesByType totals;
  for (size_t i = 0; i < by_sentence.size(); ++i) {
    for (const auto& [type, matches] : match_spans(columns, i)) {
      totals[type] += matches;
      if (!args_.type || type == only) by_sentence[i] += matches;
    }
  }
  if (args_.type) expect_span_type(reference.file, totals, only);
  Measurement measured =
      measure_sum(std::move(by_sentence), {}, [this](const Matches& sum) -> Score {
        return {
            .metric = args_.type      ? "span_f1_" + *args_.type
                      : args_.by_type ? "span_f1_by_type"
                                      : "span_f1",
            .value = sum.f1(),
            .text = fmt::format("Span F1{}: {:.2f}% ({})", args_.type ? " of " + *args_.type : "",
                                100 * sum.f1(), sum.describe())};
      });
  if (args_.by_type) measured.score.text += span_type_table(totals);
  return measured;
}

SpanF1Evaluator::Subject SpanF1Evaluator::subject(const Document& reference,
                                                  std::span<const std::string> columns) const {
  if (args_.attribute) return {{*args_.attribute}};
  return {label_column_names(reference, args_.column, columns)};
}

}  // namespace xtrain
