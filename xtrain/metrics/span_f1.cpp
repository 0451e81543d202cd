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

using MatchesByType = std::map<std::string, Matches>;

// Where the reference is not annotated, there is no span.
void add_marked_spans(JudgedSentence& sentence, const LabelledSentence& words,
                      const LabelledSentence& gold) {
  Layer<std::string_view> labels(words.size());
  for (size_t i = 0; i < words.size(); ++i) {
    if (gold[i].label != kNoValue) labels[i] = words[i].label;
  }
  for (const auto& [begin, end, type] : spans_marked_by(labels))
    sentence.spans.push_back({begin, end, std::string(type), {begin, end, std::string(type)}});
}

JudgedSentence forms_of(const LabelledSentence& words) {
  JudgedSentence sentence{words[0].line};
  for (const LabelledWord& word : words) sentence.words.push_back({word.form});
  return sentence;
}

// A span may be in another column or at another depth than its partner.
JudgedPair pooled_spans(std::span<const LabelledFiles> columns, size_t sentence) {
  JudgedPair pair{forms_of(columns[0].output[sentence]), forms_of(columns[0].reference[sentence])};
  for (const auto& [output, reference] : columns) {
    add_marked_spans(pair.output, output[sentence], reference[sentence]);
    add_marked_spans(pair.reference, reference[sentence], reference[sentence]);
  }
  return pair;
}

std::string_view span_type_name(std::string_view type) { return type.empty() ? "(none)" : type; }

void expect_span_type(const Path& reference, std::span<const JudgedPair> pairs,
                      std::string_view wanted) {
  std::set<std::string_view> types;
  for (const JudgedPair& pair : pairs) {
    for (const JudgedSpan& span : pair.reference.spans) {
      if (span.label == wanted) return;
      types.insert(span_type_name(span.label));
    }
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

std::vector<JudgedPair> SpanF1Evaluator::judge(const Document& output,
                                               const Document& reference) const {
  const std::vector<LabelledFiles> columns =
      args_.attribute ? std::vector{read_label_attribute(output, reference, *args_.attribute)}
                      : read_label_columns(output, reference, args_.column);
  const std::string only = to_composed(args_.type.value_or(""));
  std::vector<JudgedPair> pairs;
  for (size_t i = 0; i < columns[0].reference.size(); ++i) {
    JudgedPair& pair = pairs.emplace_back(pooled_spans(columns, i));
    for (JudgedSentence* sentence : {&pair.output, &pair.reference}) {
      for (JudgedSpan& span : sentence->spans) {
        if (args_.type && span.label != only) span.judgement = Judgement::left_out;
      }
    }
    pair.match_spans();
  }
  if (args_.type) expect_span_type(reference.file, pairs, only);
  return pairs;
}

Measurement SpanF1Evaluator::measure_documents(const Document& output,
                                               const Document& reference) const {
  std::vector<Matches> by_sentence;
  MatchesByType totals;
  for (const JudgedPair& pair : judge(output, reference)) {
    Matches& own = by_sentence.emplace_back();
    for (const auto& [type, matches] : pair.matches_by_type()) {
      totals[type] += matches;
      own += matches;
    }
  }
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
