#include "xtrain/annotators/annotating_inference.h"

#include <c10/core/GradMode.h>
#include "xtrain/annotators/relations.h"
#include "xtrain/base/log.h"
#include "xtrain/base/signals.h"
#include "xtrain/base/strings.h"
#include "xtrain/nn/products.h"

namespace xtrain {

const Annotator& AnnotatingInference::annotator_of(const Predictor& model) const {
  const auto* annotator = dynamic_cast<const Annotator*>(&model);
  if (annotator == nullptr)
    throw InputError("!AnnotatingInference needs a tagger, a parser or a segmenter");
  if (annotator->segmenter() == nullptr && (args_.resegment || args_.input == InputKind::text)) {
    throw InputError("the model has no segmenter, so it cannot read raw text");
  }
  return *annotator;
}

// A segmenter numbers its sentences from the start of the input.
bool AnnotatingInference::can_work_in_parts(const Predictor& model, const InputLines& input) const {
  LineSource lines(input.file(), input.lines());
  const SentenceStream stream(annotator_of(model), lines, args_.input, args_.resegment);
  return stream.is_annotated() && !stream.is_segmented();
}

void AnnotatingInference::check_input(const Predictor& model, LineSource& input) const {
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
    Reading reading(batch, {}, pass);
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
        set_arc(piece, word, root, "dep");
      } else {
        root = word + 1;
      }
    }
    std::ranges::move(piece.words, words.begin());
  }
}

void AnnotatingInference::predict_stream(const Predictor& model, LineSource& input,
                                         const LineSink& output,
                                         const std::function<void()>& pause) const {
  const Annotator& annotator = annotator_of(model);
  const c10::NoGradGuard no_grad;
  const ops::SteadyWeights steady;
  SentenceStream stream(annotator, input, args_.input, args_.resegment);
  for (auto block = stream.next_block(); !block.empty(); block = stream.next_block()) {
    std::vector<Sentence*> usual;
    for (auto& [sentence, line] : block) {
      if (std::ssize(sentence) > args_.max_words) {
        log::warn(
            "{}:{}: {} words are over the limit of {} (max_words), and are annotated in pieces",
            input.name().string(), line, sentence.size(), args_.max_words);
        annotate_in_pieces(annotator, sentence);
      } else if (sentence.size() > 0) {
        usual.push_back(&sentence);
      }
    }
    annotate(annotator, usual);
    for (const auto& [sentence, line] : block) {
      const std::vector<std::string> lines = sentence.lines();
      for (const std::string& text : lines) output(text);
      if (!lines.empty()) output("");
    }
    pause();
  }
}

}  // namespace xtrain
