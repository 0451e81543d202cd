#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "xtrain/pretrained/hub/tokenizer_files.h"

namespace xtrain::hub {

class Splitter;

// What a class of tokenizer in the transformers package does unless its files say otherwise.
struct TokenizerScheme {
  using Read = std::unique_ptr<Splitter> (*)(const TokenizerFiles&, const TokenizerScheme&, Side);

  // An empty token is one that it lacks.
  struct SpecialTokens {
    std::string unknown, opening, closing, padding, mask;
    std::vector<std::string> others{};
  };

  // How the pieces of a bare sentencepiece model get their ids. Language codes and the mask follow.
  struct Numbering {
    std::vector<std::string> first{};  // These come first,
    Token skipped = 0;                 // in place of so many of the model's own.
    bool has_sentinels = false;        // T5's <extra_id_N> come last, counting down.
  };

  // A sentence begins with the token of its language, and so does its translation.
  struct Languages {
    std::string_view around{};  // What the token has on each side of the code.
    // Empty if the files list them. Python takes no others than a fixed list.
    std::vector<std::string> fixed_codes{};

    std::string token_of(std::string_view code) const {
      return fmt::format("{0}{1}{0}", around, code);
    }
  };

  bool spells_bytes() const { return files.empty(); }

  std::string name;  // The tokenizer_class, without "Tokenizer".
  // The files that are used without tokenizer.json, and what reads them. The first has the
  // vocabulary.
  std::vector<std::string> files;
  Read read;
  SpecialTokens special;
  Numbering numbering{};
  std::optional<Languages> languages{};
  bool has_target_tags = false;  // A source may begin with a tag such as ">>fr<<".
  bool reads_tokenizer_json = true;
  bool must_be_named = false;  // The model's type alone stands for another class in Python.
};

// "NllbTokenizerFast" -> "Nllb"
std::string scheme_name_of(std::string tokenizer_class);
// Null if there is none of that name.
const TokenizerScheme* find_scheme(std::string_view name);
// Of the schemes for this type of model, the one that tokenizer_config.json names, or the usual
// one.
const TokenizerScheme& scheme_for(const TokenizerFiles& files, std::string_view model_type,
                                  const std::string& source);

}  // namespace xtrain::hub
