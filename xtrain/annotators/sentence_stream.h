#pragma once

#include <deque>
#include "xtrain/annotators/annotator.h"
#include "xtrain/data/inputs.h"
#include "xtrain/text/line_source.h"

namespace xtrain {

enum class InputKind : uint8_t { automatic, annotated, tokens, text };
constexpr auto names_of(InputKind /*unused*/) {
  return std::array{"auto", "annotated", "tokens", "text"};
}

// Cuts an annotator's file, of whatever kind, into inputs. Each is one sentence or, if the model is
// to segment it, the Text of one paragraph.
class SentenceStream final : public InputStream {
 public:
  // With `resegment`, the text of annotated or tokenised input is divided anew.
  SentenceStream(const Annotator& model, LineSource& source, InputKind kind, bool resegment);

  bool next(Input& input) override;
  bool ready() const override;

 private:
  struct Placed {
    Sentence sentence;
    int64_t line;
    std::string source{};  // The line, if it was text.
  };

  SentenceReader::Fit fit_of(std::string_view record) const;
  bool opens_in_format();
  std::set<SentenceReader::Fit> fits_ahead();
  // Whether a record really is in the reader's format, when that format was only guessed.
  bool is_in_format(const Record& record);
  bool next_sentence(Placed& placed);
  // Reads the next paragraph, or the next piece of a very long one.
  bool next_paragraph(Record& paragraph);
  bool next_raw_paragraph(Record& paragraph);
  // Returns false if it stopped because the next line has yet to be written.
  bool pass_over_blank_lines() const;

  const Annotator& model_;
  LineSource& source_;
  InputKind kind_;
  bool segments_;
  bool is_guess_;
  bool has_seen_labels_ = false;
  mutable std::string blank_lines_;  // Those of raw text that no paragraph has taken yet.
  std::deque<Record> lines_;         // Pending lines of a record that proved to be tokenised text.
  std::optional<Placed> held_;       // A sentence read ahead, which begins the next paragraph.
};

}  // namespace xtrain
