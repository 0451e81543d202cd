#pragma once

#include "xtrain/data/sentence_reader.h"

namespace xtrain {

class BracketReader final : public SentenceReader {
 public:
  struct Args {
    AnnotatedFiles files{};
  };
  static constexpr auto spec = component<SentenceReader>(
      "BracketReader",
      "Reads trees in the brackets of the Penn Treebank, on one line or many, and writes one on "
      "each line. Its columns are form, xpos and parse. Traces are left out.",
      include(&Args::files, kAnnotatedFileRows));

  explicit BracketReader(const Args& args);

  Sentence parse_input(std::string_view record) const override;
  Sentence parse_gold(std::string_view record) const override { return parse_input(record); }
  bool recognises(LineSource& source) const override;
  Sentence from_words(std::span<const std::string_view> words, int64_t id) const override;
  std::string fingerprint() const override { return "brackets"; }
};

}  // namespace xtrain
