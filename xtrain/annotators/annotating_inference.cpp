#include "xtrain/annotators/annotating_inference.h"

#include <fmt/ranges.h>
#include <algorithm>
#include "xtrain/annotators/annotation_prediction.h"
#include "xtrain/base/strings.h"
#include "xtrain/formats/conllu.h"

namespace xtrain {
namespace {

bool needs_segmenting(const Inputs& inputs) {
  return std::ranges::any_of(
      inputs.items, [](const Input& input) { return std::holds_alternative<Text>(input.value); });
}

// Checks a sentence that a caller built, which no reader has validated.
void expect_table(const Sentence& sentence) {
  if (!sentence.columns || std::ranges::count(*sentence.columns, "form") == 0)
    throw InputError("a sentence needs the column 'form'");
  for (const Sentence::Word& word : sentence.words) {
    if (word.fields.size() == sentence.columns->size()) continue;
    throw InputError("a word has {}, but its sentence has {}",
                     count_of(word.fields.size(), "field"),
                     count_of(sentence.columns->size(), "column"));
  }
}

}  // namespace

const Annotator& AnnotatingInference::annotator_of(const InferenceModel& model) const {
  const auto* annotator = dynamic_cast<const Annotator*>(&model);
  if (annotator == nullptr)
    throw InputError("!AnnotatingInference needs a tagger, a parser or a segmenter");
  if (annotator->segmenter() == nullptr && (args_.resegment || args_.input == InputKind::text)) {
    throw InputError("the model has no segmenter, so it cannot read raw text");
  }
  return *annotator;
}

Abilities AnnotatingInference::abilities(const InferenceModel& model) const {
  const Annotator& annotator = annotator_of(model);
  const TreebankNames treebanks = annotator.treebanks();
  return {.segments = annotator.segmenter() != nullptr,
          .parses = annotator.parses(),
          .columns = annotator.predicted_columns().value_or(ColumnNames()),
          .annotates = true,
          .treebanks = {treebanks.begin(), treebanks.end()}};
}

// Raw text cannot be split into parts, since a segmenter numbers sentences from the start of the
// input.
bool AnnotatingInference::can_work_in_parts(const Inputs& inputs) const {
  return !needs_segmenting(inputs);
}

void AnnotatingInference::check_metric(const InferenceModel& model, const Inputs& inputs,
                                       const Evaluator& metric, const Document& reference) const {
  const Annotator& annotator = annotator_of(model);
  const std::optional<ColumnNames> predicted = annotator.predicted_columns();
  if (!predicted || annotator.is_exempt_from_checks()) return;
  const auto [columns, division] =
      metric.subject(reference, *annotator.reader().from_words({}, 0).columns);
  const auto name = [&] { return metric.evaluate_documents(reference, reference).metric; };
  for (const std::string& column : columns) {
    if (predicted->contains(column)) continue;
    throw InputError(
        "the metric '{}' scores the column '{}', which the model does not predict; it {}", name(),
        column,
        predicted->empty() ? "only divides text"
                           : fmt::format("predicts {}", fmt::join(*predicted, ", ")));
  }
  if (division && !needs_segmenting(inputs)) {
    throw InputError("the metric '{}' scores how the text is divided, but {} is divided already{}",
                     name(), inputs.file().string(),
                     annotator.segmenter() != nullptr
                         ? "; give the task `inference: !AnnotatingInference {resegment: true}`"
                         : ", and the model has no segmenter");
  }
}

std::unique_ptr<InputStream> AnnotatingInference::read(
    const InferenceModel& model, std::span<LineSource> files,
    const std::optional<std::string>& /*tag*/) const {
  return std::make_unique<SentenceStream>(annotator_of(model), files[0], args_.input,
                                          args_.resegment);
}

// A text is read as a small file is. All its sentences, or all its paragraphs, are one input.
Input AnnotatingInference::accept(const InferenceModel& model, const Value& value,
                                  const std::optional<std::string>& tag, const Path& name,
                                  int64_t line) const {
  const auto* text = std::get_if<Text>(&value);
  if (text == nullptr) {
    return at_record(name, line, [&] {
      const auto* sentences = std::get_if<Sentences>(&value);
      if (sentences == nullptr) refuse_value(value, "text or annotated sentences");
      std::ranges::for_each(*sentences, expect_table);
      if (!args_.resegment) return Input{value, line};
      Text paragraph;
      for (const Sentence& sentence : *sentences) paragraph.text += running_text(sentence);
      return Input{std::move(paragraph), line};
    });
  }
  if (!text->factors.empty())
    throw InputError("{}:{}: an annotator reads no factors", name.string(), line);
  std::vector<std::string> lines;
  for (std::string_view own : split(text->text, '\n')) {
    if (own.ends_with('\r')) own.remove_suffix(1);
    lines.emplace_back(own);
  }
  LineSource source(fmt::format("{}:{}", name.string(), line), lines);
  Sentences sentences;
  Text paragraphs;
  Inputs found = read(model, {&source, 1}, tag)->read_all();
  for (Input& input : found.items) {
    if (const auto* paragraph = std::get_if<Text>(&input.value)) {
      paragraphs.text.append(paragraph->text).append("\n\n");
    } else if (Sentence& sentence = std::get<Sentences>(input.value)[0]; sentence.columns) {
      sentences.push_back(std::move(sentence));
    }
  }
  if (!paragraphs.text.empty() && !args_.resegment) paragraphs.text = text->text;
  return {paragraphs.text.empty() ? Value(std::move(sentences)) : Value(std::move(paragraphs)),
          line, text->text};
}

std::unique_ptr<Prediction> AnnotatingInference::start(const InferenceModel& model,
                                                       const PredictionOptions& options) const {
  return std::make_unique<AnnotationPrediction>(annotator_of(model), *batcher_, args_.max_words,
                                                args_.resegment, options);
}

// Trees stand one on each line, as EVALB reads them.
void AnnotatingInference::write(const Result& result, const LineSink& output) const {
  if (result.candidates.empty()) return Inference::write(result, output);
  const auto& sentences = std::get<Sentences>(result.candidates[0].value);
  if (sentences.empty() || !sentences[0].is_bracketed) return Inference::write(result, output);
  for (const Sentence& tree : sentences) output(tree.lines().at(0));
}

}  // namespace xtrain
