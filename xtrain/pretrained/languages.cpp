#include "xtrain/pretrained/languages.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <ranges>

#include "xtrain/base/strings.h"
#include "xtrain/pretrained/hub/tokenizer_scheme.h"

namespace xtrain {
namespace {

using LanguageCodes = std::map<std::string, Token>;

std::string list_of_codes(const LanguageCodes& codes) {
  return fmt::format("Its codes are {}", fmt::join(codes | std::views::keys, " "));
}

// The models' codes differ in form, so those that begin alike are the likely ones: fr, fra_Latn,
// fr_XX.
std::string codes_like(std::string_view wrong, const LanguageCodes& codes) {
  std::vector<std::string> alike;
  for (const auto& [code, id] : codes) {
    if (code.substr(0, 2) == wrong.substr(0, 2)) alike.push_back(code);
  }
  return alike.empty() ? "" : fmt::format(" Did you mean {}?", fmt::join(alike, " or "));
}

Language language_named(const std::string& code, std::string_view argument,
                        const LanguageCodes& codes, const std::string& source) {
  if (const auto found = codes.find(code); found != codes.end()) return {code, found->second};
  throw InputError("{}: {} has no language '{}'.{} To teach it a new one, see new_languages. {}",
                   argument, source, code, codes_like(code, codes), list_of_codes(codes));
}

[[noreturn]] void refuse_codes(const PretrainedSource& source) {
  throw InputError(
      "{} has no language codes, so src_lang, trg_lang and new_languages are not for it{}",
      source.name(),
      source.scheme().has_target_tags
          ? ". If it writes several languages, give it a prefix such as >>fr<<"
          : "");
}

}  // namespace

void LanguageArgs::check(Problems& problems) const {
  const auto is_plain = [](unsigned char c) { return std::isalnum(c) || c == '_' || c == '-'; };
  for (const auto& [code, like] : new_languages) {
    if (code.empty() || !std::ranges::all_of(code, is_plain))
      problems.error("new_languages",
                     fmt::format("'{}' is no code; use ASCII letters, digits, _ and -", code));
  }
}

std::vector<std::string> new_language_codes(const LanguageArgs& args,
                                            const PretrainedSource& source) {
  if (args.new_languages.empty()) return {};
  const LanguageCodes published = source.tokenizer(hub::Side::source)->languages();
  if (published.empty()) refuse_codes(source);
  std::vector<std::string> codes;
  for (const auto& [code, like] : args.new_languages) {
    if (published.contains(code))
      throw InputError("new_languages: {} has the language '{}' already", source.name(), code);
    // Python finds a code anywhere in a text, so it must not look like a part of a word.
    if (source.scheme().languages.value().around.empty() && code.find('_') == std::string::npos)
      throw InputError(
          "new_languages: '{}' must have the form of the model's other codes, such as {}", code,
          published.begin()->first);
    language_named(like, "new_languages", published, source.name());
    codes.push_back(code);
  }
  return codes;
}

std::optional<LanguagePair> choose_languages(const LanguageArgs& args, const LanguageCodes& codes,
                                             const PretrainedSource& source,
                                             std::optional<Token> forced_first) {
  if (codes.empty()) {
    if (args.src_lang || args.trg_lang) refuse_codes(source);
    return std::nullopt;
  }
  std::optional<std::string> from = args.src_lang;
  std::optional<std::string> into = args.trg_lang;
  const auto forced =
      std::ranges::find(codes, forced_first.value_or(-1), &LanguageCodes::value_type::second);
  if (forced != codes.end()) {
    if (!into) into = forced->first;
    // Python saves English as the source of any tokenizer that was not told of another.
    const std::optional<std::string> noted = source.tokenizer_setting("src_lang");
    if (!from && noted != forced->first) from = noted;
  }
  if (!from || !into) {
    throw InputError("{} translates between many languages; say which with {}. {}", source.name(),
                     from   ? "trg_lang (--trg-lang)"
                     : into ? "src_lang (--src-lang)"
                            : "src_lang and trg_lang (--src-lang and --trg-lang)",
                     list_of_codes(codes));
  }
  return LanguagePair{language_named(*from, "src_lang", codes, source.name()),
                      language_named(*into, "trg_lang", codes, source.name())};
}

}  // namespace xtrain
