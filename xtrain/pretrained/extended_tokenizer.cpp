#include "xtrain/pretrained/extended_tokenizer.h"

#include <algorithm>
#include <utility>

#include "xtrain/base/strings.h"
#include "xtrain/text/unicode.h"

namespace xtrain {
namespace {

// No token of a graph begins with these.
constexpr char kCharacterMark = '+';
constexpr char kLanguageMark = '@';
// A Unicode noncharacter. A tokenizer that lacks any character lacks this one, so it can stand in
// for an added character while the text beside it is segmented.
constexpr std::string_view kPlaceHolder = "\U0010FFFE";

std::optional<std::string_view> marked_entry(const Extension& extension, Token id, char mark) {
  if (id < extension.first_added || id >= extension.first_added + extension.added.size())
    return std::nullopt;
  const std::string_view entry = extension.added[id - extension.first_added];
  return entry.starts_with(mark) ? std::optional(entry.substr(1)) : std::nullopt;
}

}  // namespace

std::string Extension::entry_for(std::string_view character) {
  return kCharacterMark + std::string(character);
}

std::string Extension::entry_for_language(std::string_view code) {
  return kLanguageMark + std::string(code);
}

std::optional<std::string_view> Extension::character(Token id) const {
  return marked_entry(*this, id, kCharacterMark);
}

std::optional<std::string_view> Extension::language(Token id) const {
  return marked_entry(*this, id, kLanguageMark);
}

ExtendedTokenizer::ExtendedTokenizer(std::unique_ptr<hub::Tokenizer> published, Extension extension)
    : published_(std::move(published)), extension_(std::move(extension)) {
  for (Token id = 0; id < published_->size(); ++id) {
    const std::string& own = published_->piece(id);
    const bool is_language_tag = own.starts_with(">>") && own.ends_with("<<");
    if (is_language_tag || (own.starts_with('<') && published_->text_of(id).empty())) {
      special_.push_back(own);
    }
  }
  for (Token id = extension_.first_added; id < extension_.first_added + extension_.added.size();
       ++id) {
    if (!extension_.is_of_graphs(id)) end_of_added_ = id + 1;
    if (const auto code = extension_.language(id)) new_languages_.emplace(*code, id);
    const std::optional<std::string_view> character = extension_.character(id);
    if (!character) continue;
    characters_.emplace(id, *character);
    if (alters(*character)) lost_.emplace(*character, id);
  }
}

void ExtendedTokenizer::for_each_plain_character(
    std::string_view text, const std::function<void(std::string_view)>& use) const {
  while (!text.empty()) {
    const auto is_next = [&](const std::string& token) { return text.starts_with(token); };
    const auto special =
        text[0] == '<' || text[0] == '>' ? std::ranges::find_if(special_, is_next) : special_.end();
    if (special != special_.end()) {
      text.remove_prefix(special->size());
      continue;
    }
    const char* begin = text.data();
    take_character(text);
    use({begin, text.data()});
  }
}

void ExtendedTokenizer::gather_characters(std::string_view text,
                                          std::set<std::string>& found) const {
  for_each_plain_character(to_composed(trim(text)), [&](std::string_view character) {
    if (character != " " && character != "\r" && character != "\n") {
      found.insert(std::string(character));
    }
  });
}

bool ExtendedTokenizer::lacks(std::string_view character) const {
  return std::ranges::count(published_->encode_word(character), unknown()) > 0;
}

bool ExtendedTokenizer::alters(std::string_view character) const {
  std::string written;
  for (const Token id : encode_stretch(character, true, false, false)) {
    written += published_->text_of(id);
  }
  return written.find(character) == std::string::npos;
}

Tokens ExtendedTokenizer::tokens_like(std::string_view character) const {
  Tokens ids = encode_stretch(character, true, false, false);
  if (ids.empty()) ids.push_back(unknown());
  return ids;
}

// Encodes the text between two added characters, or between one and an end of the whole text.
Tokens ExtendedTokenizer::encode_stretch(std::string_view text, bool is_word, bool is_first,
                                         bool is_last) const {
  const std::string framed =
      fmt::format("{}{}{}", is_first ? "" : kPlaceHolder, text, is_last ? "" : kPlaceHolder);
  Tokens ids = is_first && !is_word ? published_->encode(framed) : published_->encode_word(framed);
  const auto holder = std::ranges::find(ids, unknown());
  if (!is_first && holder != ids.end()) ids.erase(ids.begin(), holder + 1);
  if (!is_last && !ids.empty() && ids.back() == unknown()) ids.pop_back();
  // Published ids past the embedding table would collide with added tokens, so they become unknown.
  std::ranges::replace_if(ids, [&](Token id) { return id >= extension_.first_added; }, unknown());
  return ids;
}

Tokens ExtendedTokenizer::ids_of(std::string_view text, bool is_word) const {
  const std::string composed = extension_.composes ? to_composed(text) : std::string(text);
  const std::string_view whole = lost_.empty() ? composed : trim(composed);
  const char* begin = whole.data();
  Tokens ids;
  const auto add_stretch = [&](const char* end, bool is_last) {
    const Tokens own = encode_stretch({begin, end}, is_word, begin == whole.data(), is_last);
    ids.insert(ids.end(), own.begin(), own.end());
  };
  for_each_plain_character(lost_.empty() ? "" : whole, [&](std::string_view character) {
    const auto found = lost_.find(character);
    if (found == lost_.end()) return;
    add_stretch(character.data(), false);
    ids.push_back(found->second);
    begin = character.data() + character.size();
  });
  add_stretch(whole.data() + whole.size(), true);
  return ids;
}

Tokens ExtendedTokenizer::encode(std::string_view text) const { return ids_of(text, false); }

Tokens ExtendedTokenizer::encode_word(std::string_view word) const { return ids_of(word, true); }

std::string ExtendedTokenizer::decode(TokenSpan ids) const {
  if (lost_.empty()) return extension_.spellings.apply(published_->decode(ids));
  // The pieces of a tokenizer that loses characters are whole characters.
  std::string text;
  for (const Token id : ids) text += text_of(id);
  return extension_.spellings.apply(std::string(trim(text)));
}

Token ExtendedTokenizer::size() const { return std::max(published_->size(), end_of_added_); }

std::map<std::string, Token> ExtendedTokenizer::languages() const {
  std::map<std::string, Token> all = published_->languages();
  all.insert(new_languages_.begin(), new_languages_.end());
  return all;
}

const std::string& ExtendedTokenizer::piece(Token id) const {
  const auto found = characters_.find(id);
  if (found != characters_.end()) return found->second;
  return published_->piece(id < published_->size() ? id : unknown());
}

std::string ExtendedTokenizer::text_of(Token id) const {
  const auto found = characters_.find(id);
  if (found != characters_.end()) return found->second;
  return id < published_->size() && !extension_.language(id) ? published_->text_of(id) : "";
}

std::string ExtendedTokenizer::fingerprint() const {
  std::string text = extension_.composes ? " composed" : "";
  for (const auto& [character, id] : lost_) text += fmt::format(" {}{}", id, character);
  return text;
}

}  // namespace xtrain
