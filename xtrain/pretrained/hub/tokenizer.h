#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "xtrain/pretrained/hub/repository.h"
#include "xtrain/text/token.h"

namespace xtrain::hub {

// The contents of a tokenizer's files, by name.
using Files = std::map<std::string, std::string>;

// A published model's tokenizer, with the model's own ids. Threads may share it.
class Tokenizer {
 public:
  virtual ~Tokenizer() = default;

  // Encodes a text, without the special tokens around a sentence.
  virtual Tokens encode(std::string_view text) const = 0;
  // Encodes a word as it would be inside a sentence, after a space. The result may be empty.
  virtual Tokens encode_word(std::string_view word) const = 0;
  // Finished text in valid UTF-8, without special tokens or spaces at the ends.
  virtual std::string decode(TokenSpan ids) const = 0;

  // One more than the highest id.
  virtual Token size() const = 0;
  // Whether the token was added to the learnt vocabulary, as special tokens are.
  virtual bool is_added(Token id) const = 0;
  // The token as the vocabulary spells it.
  virtual const std::string& piece(Token id) const = 0;
  // The bytes that a token adds to a text, with a space first if it begins a word. None if it is
  // special.
  virtual std::string text_of(Token id) const = 0;

  virtual Token unknown() const = 0;
  // [CLS] or <s>, if sentences begin with one.
  virtual std::optional<Token> opening() const = 0;
  // [SEP] or </s>.
  virtual Token closing() const = 0;
  // The tokens that tell a multilingual translator the languages, by their codes.
  virtual std::map<std::string, Token> languages() const = 0;
};

// Marian splits its two languages differently.
enum class Side : uint8_t { source, target };

// Fetches just the files that make_tokenizer() needs. `model_type` is that of config.json. It
// refuses a tokenizer whose pre-tokenization or special tokens differ from that type's.
Files fetch_tokenizer_files(const Repository& repository, std::string_view model_type);

// `source` is for messages.
std::unique_ptr<Tokenizer> make_tokenizer(const Files& files, std::string_view model_type,
                                          Side side, const std::string& source);

}  // namespace xtrain::hub
