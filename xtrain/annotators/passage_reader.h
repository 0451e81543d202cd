#pragma once

#include "xtrain/annotators/conll_readers.h"
#include "xtrain/text/folding.h"

namespace xtrain {

// Reads CoNLL-U for a segmenter: a record is a few sentences that follow each other in one
// paragraph, and its length is the number of characters in their text.
class PassageReader final : public ConlluReader {
 public:
  // A passage ends with the sentence that brings it to `lines` lines.
  PassageReader(size_t lines, Folding folding);

  std::vector<Sentence> parse_passage(std::string_view record) const;
  // A sentence's tokens as the segmenter reads them. At revision 1 they are not folded, and spacing
  // comes from SpaceAfter alone.
  std::vector<SurfaceToken> tokens_of(const Sentence& sentence) const;

  size_t count_tokens(std::string_view record) const override;
  std::string fingerprint() const override {
    return fmt::format("{}passages of {}", folding_ == Folding::plain ? "plain " : "", lines_);
  }

 private:
  size_t lines_;
  Folding folding_;
};

}  // namespace xtrain
