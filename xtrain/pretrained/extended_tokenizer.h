#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "xtrain/pretrained/hub/tokenizer.h"
#include "xtrain/text/label_set.h"
#include "xtrain/text/taught_spellings.h"

namespace xtrain {

// What a model has taken from its training files, beyond what was published.
struct Extension {
  Token first_added = 0;
  LabelSet added{std::vector<std::string>()};  // Characters, language codes, graphs' tokens.
  bool composes = false;                       // Text is read in NFC.
  TaughtSpellings spellings{};

  // The entry of `added` for a character.
  static std::string entry_for(std::string_view character);
  // The character of an added token. Nothing for a published token, or one of a graph.
  std::optional<std::string_view> character(Token id) const;
  // The same two for the token of a new language.
  static std::string entry_for_language(std::string_view code);
  std::optional<std::string_view> language(Token id) const;
  bool is_of_graphs(Token id) const { return id >= first_added && !character(id) && !language(id); }
  bool has_graph_tokens() const { return added.id("(") != kUnknownLabel; }
};

// A published tokenizer, with a token for each new language, and each added character that it would
// lose.
class ExtendedTokenizer final : public hub::Tokenizer {
 public:
  ExtendedTokenizer(std::unique_ptr<hub::Tokenizer> published, Extension extension);

  // Adds to `found` the characters of a text, apart from those of special tokens.
  void gather_characters(std::string_view text, std::set<std::string>& found) const;
  // Whether the published tokenizer reads a character as unknown (lacks), or decodes it as another
  // (alters).
  bool lacks(std::string_view character) const;
  bool alters(std::string_view character) const;
  // The published tokens that come nearest to a character.
  Tokens tokens_like(std::string_view character) const;

  const Extension& extension() const { return extension_; }
  // One more than the id of the last added character or language, or 0.
  Token end_of_added() const { return end_of_added_; }
  std::string fingerprint() const;

  Tokens encode(std::string_view text) const override;
  Tokens encode_word(std::string_view word) const override;
  std::string decode(TokenSpan ids) const override;
  Token size() const override;
  bool is_added(Token id) const override {
    return characters_.contains(id) || published_->is_added(id);
  }
  const std::string& piece(Token id) const override;
  std::string text_of(Token id) const override;
  Token unknown() const override { return published_->unknown(); }
  std::optional<Token> opening() const override { return published_->opening(); }
  Token closing() const override { return published_->closing(); }
  std::map<std::string, Token> languages() const override;

 private:
  void for_each_plain_character(std::string_view text,
                                const std::function<void(std::string_view)>& use) const;
  Tokens encode_stretch(std::string_view text, bool is_word, bool is_first, bool is_last) const;
  Tokens ids_of(std::string_view text, bool is_word) const;

  std::unique_ptr<hub::Tokenizer> published_;
  Extension extension_;
  std::vector<std::string> special_;
  std::map<Token, std::string> characters_;
  std::map<std::string, Token, std::less<>> lost_;  // Those that the published tokenizer alters.
  std::map<std::string, Token> new_languages_;
  Token end_of_added_ = 0;
};

}  // namespace xtrain
