#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "xtrain/pretrained/source.h"

// The language codes of M2M-100, NLLB and mBART-50.
namespace xtrain {

struct LanguageArgs {
  std::optional<std::string> src_lang{};
  std::optional<std::string> trg_lang{};
  std::map<std::string, std::string> new_languages{};

  void check(Problems& problems) const;
};

constexpr std::tuple kLanguageRows{
    arg("src_lang", &LanguageArgs::src_lang,
        "The sources' language, for M2M-100 (`fr`), NLLB (`fra_Latn`) or mBART-50 (`fr_XX`)."),
    arg("trg_lang", &LanguageArgs::trg_lang,
        "Likewise the targets'. A model that was published for one direction needs neither."),
    arg("new_languages", &LanguageArgs::new_languages,
        "Codes to add, each with that of a related language that it starts as: `{bm: wo}`.")};

struct Language {
  std::string code;
  Token id;
};

struct LanguagePair {
  Language source;
  Language target;
};

// The codes of `new_languages`. Throws an InputError if the model has one already, or lacks one
// that they start as.
std::vector<std::string> new_language_codes(const LanguageArgs& args,
                                            const PretrainedSource& source);

// The languages that were asked for, or else those that the model was published for, with a
// `forced_first` token. Nothing for a model without codes. Throws an InputError, which lists the
// codes, for one that is wrong or missing.
std::optional<LanguagePair> choose_languages(const LanguageArgs& args,
                                             const std::map<std::string, Token>& codes,
                                             const PretrainedSource& source,
                                             std::optional<Token> forced_first);

}  // namespace xtrain
