#include "xtrain/annotators/annotation_prediction.h"

#include <algorithm>

#include <ranges>
#include "xtrain/annotators/segmenter.h"
#include "xtrain/base/log.h"
#include "xtrain/base/strings.h"
#include "xtrain/formats/annotation.h"
#include "xtrain/formats/conllu.h"
#include "xtrain/text/unicode.h"

namespace xtrain {
namespace {

// Erases all but the text and the predicted columns, so that no gold annotation reaches the output.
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

// Hides the gold values of the predicted columns. An attribute becomes "NAME=", so that its
// prediction takes the same place in MISC.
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

// Clears DEPS, whose enhanced graph repeats the arcs of the tree that has just been replaced.
void drop_enhanced_arcs(Sentence& sentence) {
  if (std::ranges::count(*sentence.columns, "deps") == 0) return;
  for (size_t word = 0; word < sentence.size(); ++word) sentence.set(word, "deps", kNoValue);
}

}  // namespace

AnnotationPrediction::AnnotationPrediction(const Annotator& model, const Batcher& batcher,
                                           int max_words, const PredictionOptions& options)
    : Prediction(batcher),
      model_(model),
      max_words_(max_words),
      hidden_(options.hides_gold ? model.predicted_columns() : std::nullopt),
      numbers_each_input_(options.inputs_are_separate) {}

std::vector<Example> AnnotationPrediction::plan() {
  for (size_t i = 0; i < inputs().size(); ++i) {
    Sentences& sentences = result(i).candidates.emplace_back().value.emplace<Sentences>();
    if (auto* given = std::get_if<Sentences>(&inputs().items[i].value))
      sentences = std::move(*given);
  }
  segment_texts();
  pieces_.clear();
  for (size_t i = 0; i < inputs().size(); ++i) {
    for (Sentence& sentence : sentences_of(i)) {
      if (sentence.size() == 0) continue;
      if (hidden_) hide(*hidden_, sentence);
      cut_into_pieces(i, sentence);
    }
  }
  std::vector<Example> units;
  for (Piece& piece : pieces_)
    units.emplace_back(units.size(), piece.sentence().size() + 1, piece.sentence().size() + 1);
  return units;
}

void AnnotationPrediction::segment_texts() {
  std::vector<std::string> paragraphs;
  std::vector<size_t> owners;
  for (size_t i = 0; i < inputs().size(); ++i) {
    if (!std::holds_alternative<Text>(inputs().items[i].value)) continue;
    const std::string text = to_composed(inputs().text(i).text);
    for (const auto paragraph : std::views::split(text, std::string_view("\n\n")))
      paragraphs.emplace_back(paragraph.begin(), paragraph.end());
    owners.resize(paragraphs.size(), i);
  }
  if (paragraphs.empty()) return;
  for (size_t i = 0; Sentences& paragraph : model_.segmenter()->segment(paragraphs)) {
    if (numbers_each_input_ && sentences_of(owners[i]).empty()) segmented_sentences_ = 0;
    for (bool first = true; Sentence& sentence : paragraph) {
      add_comments(sentence, ++segmented_sentences_, std::exchange(first, false));
      sentences_of(owners[i]).push_back(std::move(sentence));
    }
    ++i;
  }
}

void AnnotationPrediction::cut_into_pieces(size_t input, Sentence& sentence) {
  if (sentence.size() <= max_words_) return pieces_.push_back({input, &sentence});
  log::warn("{}:{}: {} words are over the limit of {} (max_words), and are annotated in pieces",
            inputs().file().string(), inputs().items[input].line, sentence.size(), max_words_);
  for (size_t first = 0; first < sentence.size(); first += max_words_) {
    const auto words =
        std::span(sentence.words).subspan(first, std::min(max_words_, sentence.size() - first));
    pieces_.push_back(
        {input, &sentence, first, Sentence{sentence.columns, {words.begin(), words.end()}}});
  }
}

void AnnotationPrediction::predict(std::span<const Example> batch) {
  Sentences sentences(batch.size());
  const auto swap_with_pieces = [&] {
    for (size_t i = 0; i < batch.size(); ++i)
      std::swap(sentences[i], pieces_[batch[i].index].sentence());
  };
  swap_with_pieces();
  try {
    Pass pass = Pass::evaluation();
    SentenceBatch together(sentences, {}, pass);
    model_.annotate(together);
  } catch (...) {
    swap_with_pieces();  // The loop may try them again in smaller batches.
    throw;
  }
  swap_with_pieces();
}

// Joins the pieces of each long sentence. The root of a later piece becomes a child of the first
// root.
void AnnotationPrediction::join_pieces() {
  int32_t root = 0;
  for (Piece& piece : pieces_) {
    if (!piece.own) continue;
    const auto first = static_cast<int32_t>(piece.first_word);
    if (first == 0) root = 0;
    for (int32_t word = 0; model_.parses() && word < std::ssize(*piece.own); ++word) {
      const int32_t head = parse_number<int32_t>(piece.own->get(word, "head")).value();
      if (head > 0) {
        piece.own->set(word, "head", std::to_string(first + head));
      } else if (root > 0) {
        piece.own->set_arc(word, {root, "dep"});
      } else {
        root = word + 1;
      }
    }
    std::ranges::move(piece.own->words, piece.whole->words.begin() + first);
  }
}

void AnnotationPrediction::finish() {
  join_pieces();
  const std::optional<ColumnNames> predicted = model_.predicted_columns();
  // A parser of revision 1 writes DEPS as it finds them, unless its output is scored.
  const bool stales_deps = model_.parses() && model_.folding() != Folding::none &&
                           !(predicted && predicted->contains("deps"));
  for (const Piece& piece : pieces_) {
    if (piece.first_word > 0) continue;
    if (hidden_) keep_only(*hidden_, *piece.whole);
    if (stales_deps) drop_enhanced_arcs(*piece.whole);
  }
}

void AnnotationPrediction::refuse(const Example& unit) const {
  throw InputError("{}:{}: a sentence of {} words does not fit the free memory; lower max_words",
                   inputs().file().string(), inputs().items[pieces_[unit.index].input].line,
                   unit.src_len - 1);
}

}  // namespace xtrain
