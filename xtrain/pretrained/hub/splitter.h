#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "xtrain/pretrained/hub/piece_table.h"
#include "xtrain/pretrained/hub/tokenizer_scheme.h"
#include "xtrain/text/unicode.h"

namespace xtrain::hub {

// The algorithm of a tokenizer. It gets the text between added tokens.
class Splitter {
 public:
  explicit Splitter(PieceTable pieces) : pieces_(std::move(pieces)) {}
  virtual ~Splitter() = default;

  const PieceTable& pieces() const { return pieces_; }

  virtual std::string normalize(std::string_view text) const { return std::string(text); }
  // Appends the ids of a normalized text.
  virtual void split(std::string_view text, Tokens& ids) const = 0;
  virtual std::string text_of(std::string_view piece) const = 0;
  // Whether every space is spelt out, so that a text need not begin a word.
  virtual bool keeps_spaces() const { return false; }

 private:
  PieceTable pieces_;
};

// Unicode's White_Space, which lacks four separators that Python counts.
inline bool is_white_space(char32_t character) {
  return is_space(character) && (character < 0x1C || character > 0x1F);
}

// Removes from `text` the characters at its start that `belongs` accepts, and returns them.
template <class Test>
std::string_view take_while(std::string_view& text, const Test& belongs) {
  const char* begin = text.data();
  for (std::string_view rest = text; !rest.empty() && belongs(take_character(rest));) text = rest;
  return {begin, text.data()};
}

// Each of these is a TokenizerScheme::Read. The first four read tokenizer.json if there is one.

// vocab.txt
std::unique_ptr<Splitter> read_word_piece(const TokenizerFiles& files,
                                          const TokenizerScheme& scheme, Side side);
// vocab.json and merges.txt
std::unique_ptr<Splitter> read_byte_pairs(const TokenizerFiles& files,
                                          const TokenizerScheme& scheme, Side side);
// A sentencepiece model of type unigram
std::unique_ptr<Splitter> read_unigram(const TokenizerFiles& files, const TokenizerScheme& scheme,
                                       Side side);
// A sentencepiece model of type BPE
std::unique_ptr<Splitter> read_character_pairs(const TokenizerFiles& files,
                                               const TokenizerScheme& scheme, Side side);
// vocab.json, and a sentencepiece model for both sides or for each
std::unique_ptr<Splitter> read_listed_pieces(const TokenizerFiles& files,
                                             const TokenizerScheme& scheme, Side side);
// No file
std::unique_ptr<Splitter> read_bytes(const TokenizerFiles& files, const TokenizerScheme& scheme,
                                     Side side);

}  // namespace xtrain::hub
