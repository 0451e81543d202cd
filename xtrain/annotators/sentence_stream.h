#pragma once

#include <deque>
#include "xtrain/annotators/annotator.h"
#include "xtrain/text/line_source.h"

namespace xtrain {

enum class InputKind : uint8_t { automatic, annotated, tokens, text };
constexpr auto names_of(InputKind /*unused*/) {
  return std::array{"auto", "annotated", "tokens", "text"};
}

// Turns an annotator's input, of whatever kind, into sentences.
class SentenceStream {
 public:
  struct Placed {
    Sentence sentence;
    int64_t line;  // Where it, or its paragraph, begins.
  };

  // With `resegment`, the text of annotated or tokenised input is divided anew.
  SentenceStream(const Annotator& model, LineSource& source, InputKind kind, bool resegment);

  // Whether the input is in the reader's format, and whether the model's segmenter divides it.
  bool is_annotated() const { return kind_ == InputKind::annotated; }
  bool is_segmented() const { return segments_; }

  // As much as is ready, up to a bound. None at the end.
  std::vector<Placed> next_block();
  // Reads to the end without running the model.
  void check();

 private:
  SentenceReader::Fit fit_of(std::string_view record) const;
  bool opens_in_format();
  bool goes_on_in_format();
  // Whether a record of input that was only guessed to be in the reader's format is so.
  bool is_in_format(const Record& record);
  bool next_sentence(Placed& placed);
  // A very long one comes in pieces.
  bool next_paragraph(Record& paragraph);
  std::vector<Placed> next_segmented();

  const Annotator& model_;
  LineSource& source_;
  InputKind kind_;
  bool segments_;
  bool is_guess_;
  bool has_seen_labels_ = false;
  std::deque<Record> lines_;    // Of a record that proved to be tokenised text.
  std::optional<Placed> held_;  // It begins the next paragraph.
  int64_t sentences_ = 0;
};

}  // namespace xtrain
