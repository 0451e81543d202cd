#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

#include "xtrain/base/error.h"
#include "xtrain/base/files.h"
#include "xtrain/text/token.h"

namespace sentencepiece {
class SentencePieceProcessor;
}

namespace xtrain {

enum class SubwordType : uint8_t { bpe, unigram, characters, words };

constexpr auto names_of(SubwordType /*unused*/) {
  return std::array{"bpe", "unigram", "char", "word"};
}

constexpr std::string_view kWordStart = "▁";

// What is done to a line before a model segments it.
enum class Preparation : uint8_t {
  none,
  exact,    // prepare_for_subwords()
  lenient,  // As `exact`, and a character that no piece holds is read in a plainer form.
};

// Converts a line to NFC, strips invisible white space from its ends, and hides ▁.
std::string prepare_for_subwords(std::string_view line);

// A sentencepiece model.
class SubwordModel {
 public:
  // `name` is for messages.
  SubwordModel(const std::string& bytes, std::string_view name,
               Preparation preparation = Preparation::none);
  SubwordModel(const SubwordModel&) = delete;
  SubwordModel& operator=(const SubwordModel&) = delete;
  ~SubwordModel();

  Tokens encode(std::string_view text) const;
  // Unknown characters keep their spelling. Once prepared, no piece holds white space.
  std::vector<std::string> encode_as_pieces(std::string_view text) const;
  std::string decode(TokenSpan ids) const;

  Token size() const;
  Token unknown() const;
  const std::string& piece(Token id) const;
  float score(Token id) const;
  // A piece of text, as opposed to a special token or a fallback byte.
  bool is_text(Token id) const;
  std::optional<Token> find_text(std::string_view piece) const;
  // The piece as encode_as_pieces() gives it.
  std::string token(Token id) const;
  // Whether it needs no <unk> for a text, which is taken as it is.
  bool can_spell(std::string_view text) const;
  // Whether its own rules of normalisation change the text.
  bool rewrites(std::string_view text) const;

  // The content of a .spm or .model file.
  std::string bytes() const;
  bool is_unigram() const;
  // Unigram and BPE models can segment a text in several ways.
  bool can_sample() const;
  // Whether its pieces are whole words.
  bool takes_words() const;
  const std::string& fingerprint() const { return fingerprint_; }

 private:
  Tokens encode_prepared(std::string& text) const;
  std::string in_known_characters(std::string_view text) const;

  std::unique_ptr<sentencepiece::SentencePieceProcessor> processor_;
  Preparation preparation_;
  std::unordered_set<char32_t> alphabet_;  // Filled only for lenient preparation.
  std::string fingerprint_;
};

struct SubwordOptions {
  SubwordType type = SubwordType::bpe;
  int vocab_size = 8000;  // An upper bound, except that no character is left out.
  double character_coverage = 1;
  bool byte_fallback = false;
  std::vector<std::string> symbols;
  int max_lines = 1'000'000;
};

class TooManyCharacters : public InputError {
 public:
  using InputError::InputError;
};

// Returns the bytes of a model in which <s> is 0, </s> is 1 and <unk> is 2. They depend on
// nothing but the text and the options. The model is for prepared text, and rewrites nothing.
std::string learn_subwords(std::span<const Path> files, const SubwordOptions& options);

struct SubwordGrowth {
  double character_coverage = 1;
  std::vector<std::string> tags{};  // Each becomes one piece, unless the model can spell it.
  // For a model of words: the most that it may gain. By default, words_to_gain() decides.
  std::optional<size_t> room_for_words{};
};

// Appends to a model the pieces that it lacks to spell the files. Text that it could already spell
// keeps its ids.
std::string extend_subwords(const std::string& bytes, std::span<const Path> files,
                            const SubwordGrowth& growth);

}  // namespace xtrain
