#pragma once

#include "xtrain/data/sentence_reader.h"
#include "xtrain/formats/conllu.h"

namespace xtrain {

class ConllReader : public SentenceReader {
 public:
  struct Args {
    AnnotatedFiles files{};
  };

  Sentence parse_input(std::string_view record) const final {
    return parse_conll(record, dialect_);
  }
  Sentence parse_gold(std::string_view record) const final;
  bool recognises(LineSource& source) const final;
  Sentence from_words(std::span<const std::string_view> words, int64_t id) const final;
  std::string fingerprint() const override { return dialect_ == Conll::u ? "CoNLL-U" : "CoNLL-X"; }

 protected:
  ConllReader(const Args& args, Conll dialect) : SentenceReader(args.files), dialect_(dialect) {}

 private:
  Conll dialect_;
};

struct ConlluReader final : ConllReader {
  static constexpr auto spec = component<SentenceReader>(
      "ConlluReader",
      "Reads and writes CoNLL-U. The columns are form, lemma, upos, xpos, feats, head and deprel; "
      "any other name is an attribute in MISC.",
      include(&Args::files, kAnnotatedFileRows));

  explicit ConlluReader(const Args& args) : ConllReader(args, Conll::u) {}
};

struct ConllxReader final : ConllReader {
  static constexpr auto spec = component<SentenceReader>(
      "ConllxReader",
      "Reads and writes CoNLL-X, with 8 or 10 columns. CPOSTAG is called upos, and POSTAG xpos.",
      include(&Args::files, kAnnotatedFileRows));

  explicit ConllxReader(const Args& args) : ConllReader(args, Conll::x) {}
};

}  // namespace xtrain
