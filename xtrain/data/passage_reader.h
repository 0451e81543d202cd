#pragma once

#include "xtrain/data/conll_readers.h"

namespace xtrain {

// Reads CoNLL-U for a segmenter: a record is a few sentences that follow each other in one
// paragraph, and there is an id for each character of their text.
class PassageReader final : public ConlluReader {
 public:
  // A passage ends with the sentence that brings it to `lines` lines.
  explicit PassageReader(size_t lines) : ConlluReader({}), lines_(lines) {}

  std::vector<Sentence> parse_passage(std::string_view record) const;

  bool read_record(LineSource& source, Record& record) const override;
  std::string_view record_name() const override { return "passage"; }
  Tokens encode(std::string_view record) const override;
  std::string fingerprint() const override { return fmt::format("passages of {}", lines_); }

 private:
  size_t lines_;
};

}  // namespace xtrain
