#include "xtrain/metrics/span_f1.h"

#include <algorithm>
#include "xtrain/base/strings.h"
#include "xtrain/formats/columns.h"
#include "xtrain/formats/conllu.h"
#include "xtrain/metrics/matches.h"

namespace xtrain {
namespace {

struct LabelledWord {
  std::string form;  // The first column, or empty if the label is there.
  std::string label;
  int64_t line;
};
using LabelledSentence = std::vector<LabelledWord>;

struct LabelledSpan {
  size_t begin;
  size_t end;
  std::string_view type;

  auto operator<=>(const LabelledSpan&) const = default;
};

std::vector<LabelledSentence> read_attributes(const Document& document, std::string_view name) {
  std::vector<LabelledSentence> sentences;
  LineSource source = document.source();
  for (Record record; read_block(source, record);) {
    const Sentence sentence =
        at_record(document.file, record.line, [&] { return parse_conll(record.text); });
    if (sentence.size() > 0) sentences.emplace_back();
    for (size_t i = 0; i < sentence.size(); ++i) {
      const std::string_view label = sentence.get(i, name);
      sentences.back().push_back({std::string(sentence.get(i, "form")),
                                  std::string(label == kNoValue ? "O" : label),
                                  record.line + sentence.words[i].line});
    }
  }
  return sentences;
}

std::vector<LabelledSentence> read_labels(const Document& document,
                                          const SpanF1Evaluator::Args& args) {
  const auto& [column, attribute] = args;
  if (attribute) return read_attributes(document, *attribute);
  std::vector<LabelledSentence> sentences;
  LineSource source = document.source();
  for (Record record; read_block(source, record);) {
    LabelledSentence& words = sentences.emplace_back();
    for (const std::string_view text : split(record.text, '\n')) {
      const int64_t line = record.line++;
      if (is_document_mark(text)) continue;
      const std::vector<std::string_view> fields = split_columns(text);
      const size_t number = column ? *column : fields.size();
      if (number > fields.size()) {
        throw InputError("{}:{}: expected a label in column {}, got {}", document.file.string(),
                         line, number, count_of(fields.size(), "column"));
      }
      words.push_back(
          {std::string(number > 1 ? fields[0] : ""), std::string(fields.at(number - 1)), line});
    }
    if (words.empty()) sentences.pop_back();
  }
  return sentences;
}

// "B-PER", or "B" where spans have no types.
bool is_span_label(std::string_view label) {
  return label.find_first_of("BIESLU") == 0 && (label.size() == 1 || label[1] == '-');
}

// Any label that cannot continue a span begins one, which is why all schemes are read alike.
std::vector<LabelledSpan> spans_of(const LabelledSentence& words) {
  std::vector<LabelledSpan> spans;
  bool open = false;
  for (size_t i = 0; i < words.size(); ++i) {
    const std::string_view label = words[i].label;
    if (!is_span_label(label)) {
      open = false;
      continue;
    }
    const std::string_view type = label.substr(1);
    const bool continues = open && label.find_first_of("IEL") == 0 && spans.back().type == type;
    if (!continues) spans.push_back({i, i, type});
    ++spans.back().end;
    open = label.find_first_of("BI") == 0;
  }
  return spans;
}

// A young model may write anything, which is merely no span, but a reference has no excuse.
void expect_span_labels(const Path& file, const LabelledSentence& words) {
  for (const LabelledWord& word : words) {
    if (word.label == "O" || is_span_label(word.label)) continue;
    throw InputError("{}:{}: expected a label such as O, B-PER or I-PER, got '{}'", file.string(),
                     word.line, word.label);
  }
}

void expect_same_words(const Path& output, const LabelledSentence& found, const Path& reference,
                       const LabelledSentence& wanted) {
  if (found.size() != wanted.size()) {
    throw InputError("the sentence at {}:{} has {} but that at {}:{} has {}", output.string(),
                     found[0].line, count_of(found.size(), "word"), reference.string(),
                     wanted[0].line, wanted.size());
  }
  for (size_t i = 0; i < found.size(); ++i) {
    if (found[i].form == wanted[i].form || found[i].form.empty() || wanted[i].form.empty())
      continue;
    throw InputError("{}:{} has '{}' where {}:{} has '{}'; the two files must have the same words",
                     output.string(), found[i].line, found[i].form, reference.string(),
                     wanted[i].line, wanted[i].form);
  }
}

}  // namespace

Measurement SpanF1Evaluator::measure_documents(const Document& output,
                                               const Document& reference) const {
  const std::vector<LabelledSentence> found = read_labels(output, args_);
  const std::vector<LabelledSentence> wanted = read_labels(reference, args_);
  const size_t common = std::min(found.size(), wanted.size());
  std::vector<Matches> matches(common);
  for (size_t i = 0; i < common; ++i) {
    expect_same_words(output.file, found[i], reference.file, wanted[i]);
    expect_span_labels(reference.file, wanted[i]);
    const std::vector<LabelledSpan> gold = spans_of(wanted[i]);
    matches[i].in_reference = gold.size();
    for (const LabelledSpan& span : spans_of(found[i])) {
      ++matches[i].in_output;
      if (std::ranges::binary_search(gold, span)) ++matches[i].correct;
    }
  }
  if (found.size() != wanted.size()) {
    const bool extra = found.size() > common;
    throw InputError(
        "{} has {} but {} has {}; the first without a partner is at {}:{}", output.file.string(),
        count_of(found.size(), "sentence"), reference.file.string(), wanted.size(),
        (extra ? output : reference).file.string(), (extra ? found : wanted)[common][0].line);
  }
  return measure_sum(std::move(matches), {}, [](const Matches& sum) -> Score {
    return {.metric = "span_f1",
            .value = sum.f1(),
            .text = fmt::format("Span F1: {:.2f}% ({})", 100 * sum.f1(), sum.describe())};
  });
}

}  // namespace xtrain
