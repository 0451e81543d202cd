#pragma once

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

  // As much as is ready, up to a bound. None at the end.
  std::vector<Placed> next_block();
  // Reads to the end without running the model.
  void check();

 private:
  bool next_sentence(Placed& placed);
  // A very long one comes in pieces.
  bool next_paragraph(Record& paragraph);
  std::vector<Placed> next_segmented();

  const Annotator& model_;
  LineSource& source_;
  InputKind kind_;
  bool segments_;
  std::optional<Placed> held_;  // It begins the next paragraph.
  int64_t sentences_ = 0;
};

}  // namespace xtrain
