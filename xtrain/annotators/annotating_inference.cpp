#include "xtrain/annotators/annotating_inference.h"

#include <c10/core/GradMode.h>
#include <fmt/ranges.h>
#include <algorithm>
#include "xtrain/annotators/relations.h"
#include "xtrain/base/log.h"
#include "xtrain/base/signals.h"
#include "xtrain/base/strings.h"
#include "xtrain/formats/annotation.h"
#include "xtrain/nn/thread_settings.h"

namespace xtrain {
namespace {

// Of an input that may hold the right answers, only the text is to reach the output.
void keep_only(const ColumnNames& predicted, Sentence& sentence) {
  const Sentence::Columns& named = *sentence.columns;
  const auto after_form = std::ranges::find(named, "form") + 1;
  erase_annotation(sentence, [&](std::string_view name) {
    const bool is_text = std::find(named.begin(), after_form, name) != after_form ||
                         name == "SpaceAfter" || name == "SpacesAfter" || name == "SpacesBefore";
    const bool is_predicted =
        predicted.contains(name) || (predicted.contains("misc") && is_attribute(named, name));
    return !is_text && !is_predicted;
  });
}

// An attribute becomes "NAME=", so that its prediction takes the same place in MISC.
void hide(const ColumnNames& predicted, Sentence& sentence) {
  erase_annotation(sentence, [&](std::string_view name) {
    return predicted.contains(is_attribute(*sentence.columns, name) ? "misc" : name);
  });
  for (const std::string& name : predicted) {
    for (size_t word = 0; word < sentence.size(); ++word) {
      if (sentence.get(word, name) != kNoValue) sentence.set(word, name, "");
    }
  }
}

// The enhanced graph repeats the arcs of the tree that it was made from.
void drop_enhanced_arcs(Sentence& sentence) {
  if (std::ranges::count(*sentence.columns, "deps") == 0) return;
  for (size_t word = 0; word < sentence.size(); ++word) sentence.set(word, "deps", kNoValue);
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

// A segmenter numbers its sentences from the start of the input.
bool AnnotatingInference::can_work_in_parts(const InferenceModel& model,
                                            const InputLines& input) const {
  LineSource lines(input.file(), input.lines());
  const SentenceStream stream(annotator_of(model), lines, args_.input, args_.resegment);
  return stream.is_annotated() && !stream.is_segmented();
}

void AnnotatingInference::check_metric(const InferenceModel& model, LineSource& input,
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
  if (division && !SentenceStream(annotator, input, args_.input, args_.resegment).is_segmented()) {
    throw InputError("the metric '{}' scores how the text is divided, but {} is divided already{}",
                     name(), input.name().string(),
                     annotator.segmenter() != nullptr
                         ? "; give the task `inference: !AnnotatingInference {resegment: true}`"
                         : ", and the model has no segmenter");
  }
}

void AnnotatingInference::check_input(const InferenceModel& model, LineSource& input) const {
  SentenceStream(annotator_of(model), input, args_.input, args_.resegment).check();
}

void AnnotatingInference::annotate(const Annotator& model,
                                   std::span<Sentence* const> sentences) const {
  std::vector<Example> examples;
  for (const Sentence* sentence : sentences) {
    examples.emplace_back(examples.size(), sentence->size() + 1, sentence->size() + 1);
  }
  for (const std::span<Example> members : batcher_->cut(examples, Random())) {
    stop_if_requested();
    std::vector<Sentence> batch;
    for (const Example& member : members) batch.push_back(std::move(*sentences[member.index]));
    Pass pass = Pass::evaluation();
    SentenceBatch reading(batch, {}, pass);
    model.annotate(reading);
    for (size_t i = 0; i < batch.size(); ++i) *sentences[members[i].index] = std::move(batch[i]);
  }
}

// The root of each later piece becomes a child of the first one's.
void AnnotatingInference::annotate_in_pieces(const Annotator& model, Sentence& sentence) const {
  int32_t root = 0;
  for (int32_t first = 0; first < std::ssize(sentence); first += args_.max_words) {
    const auto words =
        std::span(sentence.words)
            .subspan(first, std::min<size_t>(args_.max_words, sentence.size() - first));
    Sentence piece{sentence.columns, {words.begin(), words.end()}};
    annotate(model, std::array{&piece});
    for (int32_t word = 0; model.parses() && word < std::ssize(piece); ++word) {
      const int32_t head = parse_number<int32_t>(piece.get(word, "head")).value();
      if (head > 0) {
        piece.set(word, "head", std::to_string(first + head));
      } else if (root > 0) {
        piece.set_arc(word, {root, "dep"});
      } else {
        root = word + 1;
      }
    }
    std::ranges::move(piece.words, words.begin());
  }
}

void AnnotatingInference::predict_stream(const InferenceModel& model, LineSource& input,
                                         const LineSink& output,
                                         const std::function<void()>& pause) const {
  annotate_stream(annotator_of(model), input, /*blindly=*/false, output, pause);
}

std::vector<std::string> AnnotatingInference::predict_blindly(const InferenceModel& model,
                                                              const InputLines& input) const {
  LineSource source(input.file(), input.lines(), input.first_index);
  std::vector<std::string> lines;
  annotate_stream(
      annotator_of(model), source, /*blindly=*/true,
      [&](std::string_view line) { lines.emplace_back(line); }, [] {});
  return lines;
}

void AnnotatingInference::annotate_stream(const Annotator& model, LineSource& input, bool blindly,
                                          const LineSink& output,
                                          const std::function<void()>& pause) const {
  const std::optional<ColumnNames> predicted = model.predicted_columns();
  // A parser of revision 1 writes DEPS as it finds them, unless its output is scored.
  const bool stales_deps = model.parses() && model.folding() != Folding::none &&
                           !(predicted && predicted->contains("deps"));
  const InferenceScope scope;
  SentenceStream stream(model, input, args_.input, args_.resegment);
  for (auto block = stream.next_block(); !block.empty(); block = stream.next_block()) {
    std::vector<Sentence*> usual;
    for (auto& [sentence, line] : block) {
      if (sentence.size() == 0) continue;
      if (blindly && predicted) hide(*predicted, sentence);
      if (std::ssize(sentence) > args_.max_words) {
        log::warn(
            "{}:{}: {} words are over the limit of {} (max_words), and are annotated in pieces",
            input.name().string(), line, sentence.size(), args_.max_words);
        annotate_in_pieces(model, sentence);
      } else {
        usual.push_back(&sentence);
      }
    }
    annotate(model, usual);
    for (auto& [sentence, line] : block) {
      if (sentence.size() > 0 && blindly && predicted) keep_only(*predicted, sentence);
      if (sentence.size() > 0 && stales_deps) drop_enhanced_arcs(sentence);
      const std::vector<std::string> lines = sentence.lines();
      for (const std::string& text : lines) output(text);
      if (!lines.empty()) output("");
    }
    pause();
  }
}

}  // namespace xtrain
