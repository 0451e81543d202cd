#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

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

// A sentencepiece model.
class SubwordModel {
 public:
  // `name` is for messages.
  SubwordModel(const std::string& bytes, std::string_view name);
  SubwordModel(const SubwordModel&) = delete;
  SubwordModel& operator=(const SubwordModel&) = delete;
  ~SubwordModel();

  Tokens encode(std::string_view text) const;
  // Unknown characters keep their spelling.
  std::vector<std::string> encode_as_pieces(std::string_view text) const;
  std::string decode(TokenSpan ids) const;

  Token size() const;
  Token unknown() const;
  const std::string& piece(Token id) const;
  float score(Token id) const;
  // A piece of text, as opposed to a special token or a fallback byte.
  bool is_text(Token id) const;
  std::optional<Token> find_text(std::string_view piece) const;

  // As a .spm or .model file.
  std::string bytes() const;
  bool is_unigram() const;
  // Unigram and BPE models can segment a text in several ways.
  bool can_sample() const;
  const std::string& fingerprint() const { return fingerprint_; }

 private:
  std::unique_ptr<sentencepiece::SentencePieceProcessor> processor_;
  std::string fingerprint_;
};

struct SubwordOptions {
  SubwordType type = SubwordType::bpe;
  int vocab_size = 8000;  // At most.
  double character_coverage = 1;
  bool byte_fallback = false;
  bool normalize = true;
  std::vector<std::string> symbols;
  int max_lines = 1'000'000;
};

// Returns the bytes of a model in which <s> is 0, </s> is 1 and <unk> is 2. They depend on
// nothing but the text and the options.
std::string learn_subwords(std::span<const Path> files, const SubwordOptions& options);

}  // namespace xtrain
