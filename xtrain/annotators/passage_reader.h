#pragma once

#include "xtrain/annotators/conll_readers.h"
#include "xtrain/text/folding.h"

namespace xtrain {

// Reads CoNLL-U for a segmenter: a record is a few sentences that follow each other in one
// paragraph, and there is an id for each character of their text.
class PassageReader final : public ConlluReader {
 public:
  // A passage ends with the sentence that brings it to `lines` lines.
  PassageReader(size_t lines, Folding folding)
      : ConlluReader({}), lines_(lines), folding_(folding) {}

  std::vector<Sentence> parse_passage(std::string_view record) const;
  // As the segmenter reads them. One of revision 1 does not fold, and goes by SpaceAfter alone.
  std::vector<SurfaceToken> tokens_of(const Sentence& sentence) const;

  bool read_record(LineSource& source, Record& record) const override;
  std::string_view record_name() const override { return "passage"; }
  Tokens encode(std::string_view record) const override;
  std::string fingerprint() const override {
    return fmt::format("{}passages of {}", folding_ == Folding::plain ? "plain " : "", lines_);
  }

 private:
  size_t lines_;
  Folding folding_;
};

}  // namespace xtrain
