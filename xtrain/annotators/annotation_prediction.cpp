#include "xtrain/annotators/annotation_prediction.h"

#include <fmt/ranges.h>
#include <algorithm>
#include "xtrain/annotators/hidden_annotation.h"
#include "xtrain/base/log.h"
#include "xtrain/base/strings.h"
#include "xtrain/formats/confidence.h"
#include "xtrain/formats/conllu.h"
#include "xtrain/formats/enhancements.h"

namespace xtrain {
namespace {

void expect_able_to_heed(const AnnotationControl& control, const Annotator& model) {
  const Sentence sample = model.reader().from_words({}, 0);
  if (control.keep_given && !model.keeps_given()) {
    throw InputError(
        "this model cannot keep given annotation, as a !Tagger, a !Lemmatizer, a !BiaffineParser "
        "and "
        "an !EnhancedParser can");
  }
  if (control.confidence && (!model.rating() || sample.is_bracketed))
    throw InputError("this model has no confidences, as a !BiaffineParser and a !Tagger have");
  if (control.token_ranges && (model.segmenter() == nullptr || !is_conllu(sample))) {
    throw InputError(
        "token ranges are for a model that divides raw text and writes CoNLL-U; JSON has the "
        "offsets "
        "for any model");
  }
  const TreebankNames treebanks = model.treebanks();
  if (control.treebank && !treebanks.contains(*control.treebank)) {
    throw InputError("the model knows no treebank '{}'; besides its main one it has {}",
                     *control.treebank,
                     treebanks.empty() ? "none" : fmt::to_string(fmt::join(treebanks, ", ")));
  }
}

void expect_one_given_root(const Sentence& sentence) {
  std::optional<size_t> root;
  for (size_t word = 0; const std::optional<Arc>& arc : sentence.arcs()) {
    ++word;
    if (!arc || arc->head != 0) continue;
    if (root) {
      throw sentence.error(
          sentence.words[word - 1].line,
          fmt::format("words {} and {} are both given as the root; write _ for a head that is open",
                      *root, word));
    }
    root = word;
  }
}

// Clears DEPS, whose enhanced graph repeats the arcs of the tree that has just been replaced.
void drop_enhanced_arcs(Sentence& sentence) {
  if (!sentence.has_column("deps")) return;
  for (size_t word = 0; word < sentence.size(); ++word) sentence.set(word, "deps", kNoValue);
}

// Numbers the enhanced heads of a piece as in its sentence.
void shift_enhanced_arcs(Sentence& piece, int32_t first, int32_t root) {
  std::vector<EnhancedHeads> graph(piece.size());
  for (const auto& [dependent, head, relation] :
       piece.enhanced_arcs().value_or(std::vector<EnhancedArc>())) {
    const auto number = static_cast<int32_t>(head.word);
    graph[dependent.word - 1].emplace_back(number > 0 ? first + number : root,
                                           number > 0 ? relation : "dep");
  }
  for (size_t word = 0; word < piece.size(); ++word)
    piece.set(word, "deps", deps_field(graph[word]));
}

}  // namespace

AnnotationPrediction::AnnotationPrediction(const Annotator& model, const Batcher& batcher,
                                           int max_words, bool resegment,
                                           const PredictionOptions& options)
    : Prediction(batcher),
      model_(model),
      max_words_(max_words),
      control_(options.annotation),
      hidden_(options.hides_gold ? model.predicted_columns() : std::nullopt),
      predicts_deps_(model.predicted_columns().value_or(ColumnNames()).contains("deps")),
      raw_text_(model, {!resegment, options.inputs_are_separate, control_.token_ranges,
                        control_.treebank.value_or("")}) {
  expect_able_to_heed(control_, model);
  if (resegment && (control_.keep_given || control_.token_ranges))
    throw InputError(
        "with `resegment`, there is neither annotation to keep nor a text to range over");
  const std::optional<Annotator::Rating> rating = model.rating();
  if (control_.confidence && rating && !rating->calibration->is_fitted()) {
    log::warn("The model was trained without a !CalibrationTask, so its confidences are too high");
  }
}

std::vector<Example> AnnotationPrediction::plan() {
  std::vector<Sentences> segmented = raw_text_.segment(inputs());
  pieces_.clear();
  for (size_t i = 0; i < inputs().size(); ++i) {
    auto* given = std::get_if<Sentences>(&inputs().items[i].value);
    result(i).candidates.emplace_back().value = std::move(given != nullptr ? *given : segmented[i]);
    for (Sentence& sentence : sentences_of(i)) {
      if (sentence.size() == 0) continue;
      at_record(inputs().file(), inputs().items[i].line, [&] {
        if (given != nullptr && control_.token_ranges)
          throw InputError("token ranges are for raw text, and this is divided already");
        prepare(sentence);
      });
      cut_into_pieces(i, sentence);
    }
  }
  std::vector<Example> units;
  for (Piece& piece : pieces_)
    units.emplace_back(units.size(), piece.sentence().size() + 1, piece.sentence().size() + 1);
  return units;
}

void AnnotationPrediction::prepare(Sentence& sentence) const {
  if (hidden_) hide_annotation(*hidden_, sentence);
  if (control_.treebank) sentence.set_comment("treebank", *control_.treebank);
  if (control_.keep_given && model_.parses()) {
    expect_one_given_root(sentence);
    if (sentence.size() > max_words_) {
      throw InputError(
          "given arcs cannot be kept in {} words, which are over the limit of {} (max_words)",
          sentence.size(), max_words_);
    }
  }
  // An empty node is part of the graph that is about to be replaced.
  if (predicts_deps_ && !control_.keep_given) {
    std::erase_if(sentence.asides, [](const Sentence::Aside& aside) {
      return std::holds_alternative<Sentence::EmptyNode>(aside.content);
    });
  }
}

void AnnotationPrediction::cut_into_pieces(size_t input, Sentence& sentence) {
  if (sentence.size() <= max_words_) return pieces_.push_back({input, &sentence});
  log::warn("{}:{}: {} words are over the limit of {} (max_words), and are annotated in pieces",
            inputs().file().string(), inputs().items[input].line, sentence.size(), max_words_);
  for (size_t first = 0; first < sentence.size(); first += max_words_) {
    const auto words =
        std::span(sentence.words).subspan(first, std::min(max_words_, sentence.size() - first));
    Sentence own{sentence.columns, {words.begin(), words.end()}};
    own.set_comment("treebank", treebank_of(sentence));
    pieces_.push_back({input, &sentence, first, std::move(own)});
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
    SentenceBatch together(sentences, {}, pass, control_);
    model_.annotate(together);
    if (const auto rating = model_.rating(); rating && control_.confidence) {
      const std::span log_probs = together.log_probs_of(rating->step);
      for (size_t i = 0; i < batch.size(); ++i) {
        pieces_[batch[i].index].confidences = rating->calibration->confidences(log_probs.subspan(
            together.words().offset(static_cast<int64_t>(i)), sentences[i].size()));
      }
    }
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
  Piece* opening = nullptr;
  for (Piece& piece : pieces_) {
    if (!piece.own) continue;
    const auto first = static_cast<int32_t>(piece.first_word);
    if (first == 0) {
      root = 0;
      opening = &piece;
    } else if (opening != nullptr) {
      std::ranges::copy(piece.confidences, std::back_inserter(opening->confidences));
      if (predicts_deps_) shift_enhanced_arcs(*piece.own, first, root);
    }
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
  // A parser of revision 1 writes DEPS as it finds them, unless its output is scored.
  const bool stales_deps = model_.parses() && model_.folding() != Folding::none &&
                           !predicts_deps_ && !control_.keep_given;
  for (const Piece& piece : pieces_) {
    if (piece.first_word > 0) continue;
    if (hidden_) keep_only_predicted(*hidden_, *piece.whole);
    if (stales_deps) drop_enhanced_arcs(*piece.whole);
    if (control_.confidence) note_confidences(*piece.whole, piece.confidences);
  }
}

void AnnotationPrediction::refuse(const Example& unit) const {
  throw InputError("{}:{}: a sentence of {} words does not fit the free memory; lower max_words",
                   inputs().file().string(), inputs().items[pieces_[unit.index].input].line,
                   unit.src_len - 1);
}

}  // namespace xtrain
