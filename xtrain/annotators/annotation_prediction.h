#pragma once

#include "xtrain/annotators/annotator.h"
#include "xtrain/annotators/raw_text.h"
#include "xtrain/search/inference.h"

namespace xtrain {

// Fills in an annotator's columns. An input is Sentences, or a Text with blank lines between its
// paragraphs, which is segmented first. A unit is a sentence, or a piece of one with more than
// `max_words`.
class AnnotationPrediction final : public Prediction {
 public:
  // With `resegment`, the texts were put together from tokens. Throws an InputError if the options
  // ask for what the model cannot do.
  AnnotationPrediction(const Annotator& model, const Batcher& batcher, int max_words,
                       bool resegment, const PredictionOptions& options);

 private:
  struct Piece {
    size_t input;
    Sentence* whole;
    size_t first_word = 0;
    std::optional<Sentence> own{};  // The piece's copy, unless it is the whole sentence.
    std::vector<double> confidences{};

    Sentence& sentence() { return own ? *own : *whole; }
  };

  std::vector<Example> plan() override;
  void predict(std::span<const Example> batch) override;
  void finish() override;
  [[noreturn]] void refuse(const Example& unit) const override;

  Sentences& sentences_of(size_t input) {
    return std::get<Sentences>(result(input).candidates[0].value);
  }
  void prepare(Sentence& sentence) const;
  void cut_into_pieces(size_t input, Sentence& sentence);
  void join_pieces();

  const Annotator& model_;
  size_t max_words_;
  AnnotationControl control_;
  std::optional<ColumnNames> hidden_;  // The columns whose gold values the model must not see.
  bool predicts_deps_;
  RawText raw_text_;
  std::vector<Piece> pieces_;
};

}  // namespace xtrain
