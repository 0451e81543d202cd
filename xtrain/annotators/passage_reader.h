#pragma once

#include "xtrain/data/sentence_reader.h"
#include "xtrain/formats/conllu.h"
#include "xtrain/text/folding.h"

namespace xtrain {

// Any run of white space becomes one space, and there is none at either end.
std::u32string evenly_spaced(std::string_view text);

// Reads annotated files for a segmenter: a record is a few sentences that follow each other in one
// paragraph, and its length is the number of characters in their text.
class PassageReader final : public SentenceReader {
 public:
  // A passage ends with the sentence that brings it to `lines` lines. `inner` must outlive this.
  PassageReader(const SentenceReader& inner, size_t lines, Folding folding);

  const SentenceReader& inner() const { return inner_; }
  std::vector<Sentence> parse_passage(std::string_view record) const;
  // A sentence's tokens as the segmenter reads them. At revision 1 they are not folded, and spacing
  // comes from SpaceAfter alone.
  std::vector<SurfaceToken> tokens_of(const Sentence& sentence) const;

  struct PlacedToken {
    const Sentence* sentence;
    SurfaceToken token;
    size_t last_character;
  };
  struct RunningText {
    std::u32string characters;
    std::vector<PlacedToken> tokens;
  };
  RunningText text_of(std::span<const Sentence> sentences) const;

  size_t count_tokens(std::string_view record) const override {
    return text_of(parse_passage(record)).characters.size() + 1;
  }
  std::string fingerprint() const override;

  Sentence parse_input(std::string_view record) const override {
    return inner_.parse_input(record);
  }
  Sentence parse_gold(std::string_view record) const override { return inner_.parse_gold(record); }
  bool recognises(LineSource& source) const override { return inner_.recognises(source); }
  Sentence from_words(std::span<const std::string_view> words, int64_t id) const override {
    return inner_.from_words(words, id);
  }

 private:
  const SentenceReader& inner_;
  size_t lines_;
  Folding folding_;
};

}  // namespace xtrain
