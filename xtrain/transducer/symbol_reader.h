#pragma once

#include <mutex>
#include <set>

#include "xtrain/data/reader.h"
#include "xtrain/text/label_set.h"
#include "xtrain/text/taught_spellings.h"

namespace xtrain {

enum class SymbolKind : uint8_t { characters, phones };
constexpr auto names_of(SymbolKind /*unused*/) { return std::array{"characters", "phones"}; }

// The ids are <s>, </s> and <unk>, then the symbols and features that it has learnt, and then any
// bytes. A record's features stand before its symbols, in the order of their ids.
class SymbolReader final : public Reader {
 public:
  static constexpr Token kUnknown = kEndToken + 1;

  struct Args {
    std::vector<InputFile> train_files{};
    SymbolKind symbols = SymbolKind::characters;
    bool decompose = false;
    bool byte_fallback = false;
  };

  static constexpr auto spec = component<Reader>(
      "SymbolReader",
      "Reads a word, or a pronunciation, on each line. After a tab, a source may have features "
      "such as `V;PST;3`, in any order.",
      arg("train_files", &Args::train_files, "Lines to learn the symbols and features from.")
          .for_new_model()
          .required(),
      arg("symbols", &Args::symbols, "Each character, or whatever stands between spaces.")
          .for_new_model(),
      arg("decompose", &Args::decompose,
          "Read accents apart from their letters. Hangul is always read as its letters.")
          .for_new_model(),
      arg("byte_fallback", &Args::byte_fallback,
          "Spell an unknown character in bytes, so that it can be copied. Otherwise it is read in "
          "lower case or without accents, if that is known.")
          .for_new_model());

  SymbolReader(const Args& args, Context& context);

  Token vocab_size() const override { return learnt_size() + (args_.byte_fallback ? 256 : 0); }
  Tokens encode(std::string_view record) const override;
  std::string spell(TokenSpan ids) const override;
  std::string decode(TokenSpan ids) const override;
  bool is_unknown(Token id) const override { return id == kUnknown; }
  std::string fingerprint() const override;
  std::string as_source(std::string record) const override;

  // The ids below the bytes.
  Token learnt_size() const { return kFirstSymbol + labels_.size(); }
  bool is_feature(Token id) const;

 private:
  static constexpr Token kFirstSymbol = kUnknown + 1;

  std::vector<std::string> symbols_in(std::string_view word) const;
  std::vector<std::string> learn(const Context& context) const;
  void add_unknown(const std::string& symbol, Tokens& ids) const;
  std::string text_of(Token id) const;

  Args args_;
  LabelSet labels_;  // A feature begins with a tab.
  TaughtSpellings spellings_;
  bool has_features_;
  mutable std::mutex warned_mutex_;
  mutable std::set<std::string> warned_features_;
};

}  // namespace xtrain
