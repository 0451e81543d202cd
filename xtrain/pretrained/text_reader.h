#pragma once

#include <memory>

#include "xtrain/data/reader.h"
#include "xtrain/pretrained/extended_tokenizer.h"
#include "xtrain/pretrained/source.h"

namespace xtrain {

// xtrain's ids 0 and 1 start and end a sentence. They change places with a published model's
// padding and end tokens, and all other ids stay.
class Renumbering {
 public:
  Renumbering(Token size, Token padding, Token end);

  Token own(Token published) const { return own_[published]; }
  Token published(Token own) const { return published_[own]; }

 private:
  Tokens own_;
  Tokens published_;
};

// One side of a !PretrainedSeq2Seq.
class PretrainedTextReader : public Reader {
 public:
  // `records`, if not null, finds the examples in a file.
  PretrainedTextReader(const PretrainedSource& source, hub::Side side, std::string prefix,
                       std::shared_ptr<Reader> records, const Extension& extension);

  // Makes the tokenizer's opening token, if any, a part of each target, for the model to predict.
  void open_targets() { opens_targets_ = true; }
  // Begins each source with the token of its language.
  void set_language(Token published) { language_ = published; }

  const ExtendedTokenizer& tokenizer() const { return *tokenizer_; }
  const Renumbering& numbers() const { return numbers_; }

  // The published tokens whose embeddings an added character starts from.
  Tokens tokens_like_character(std::string_view character) const;

  Token vocab_size() const override { return size_; }
  Tokens encode(std::string_view record) const override;
  std::string spell(TokenSpan ids) const override;
  std::string decode(TokenSpan ids) const override;
  bool is_unknown(Token id) const override { return id == numbers_.own(tokenizer_->unknown()); }
  bool warns_of_unknown() const override { return true; }
  std::string fingerprint() const override;

 protected:
  // What every example begins with.
  Tokens lead() const;
  void append(TokenSpan published, Tokens& ids) const;
  // A token's text. Empty for an id that the tokenizer lacks: a table may have spare rows.
  std::string text_of(Token id) const;
  virtual std::string piece(Token id) const;

 private:
  std::unique_ptr<ExtendedTokenizer> tokenizer_;
  hub::Side side_;
  std::string prefix_;
  std::shared_ptr<Reader> records_;
  Token size_;
  Renumbering numbers_;
  std::string fingerprint_;
  bool trims_;
  bool opens_targets_ = false;
  std::optional<Token> language_;
};

}  // namespace xtrain
