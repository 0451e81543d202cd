#include "xtrain/pretrained/text_reader.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>

#include "xtrain/base/strings.h"
#include "xtrain/pretrained/hub/tokenizer_scheme.h"
#include "xtrain/text/unicode.h"

namespace xtrain {

Renumbering::Renumbering(Token size, Token padding, Token end) : own_(size), published_(size) {
  std::iota(published_.begin(), published_.end(), 0);
  std::swap(published_[kStartToken], published_[padding]);
  std::swap(published_[kEndToken], *std::ranges::find(published_, end));
  for (Token id = 0; id < size; ++id) own_[published_[id]] = id;
}

PretrainedTextReader::PretrainedTextReader(const PretrainedSource& source, hub::Side side,
                                           std::string prefix, std::shared_ptr<Reader> records,
                                           const Extension& extension)
    : tokenizer_(std::make_unique<ExtendedTokenizer>(source.tokenizer(side), extension)),
      side_(side),
      prefix_(std::move(prefix)),
      records_(std::move(records)),
      size_(std::max<Token>(source.architecture().vocab_size, tokenizer_->end_of_added())),
      numbers_(size_, source.architecture().padding, tokenizer_->closing()),
      fingerprint_(source.fingerprint() + tokenizer_->fingerprint()),
      trims_(source.scheme().languages.has_value()) {
  if (source.architecture().padding == tokenizer_->closing()) {
    throw InputError(
        "{}: pad_token_id in config.json must differ from the token that ends a sentence",
        source.name());
  }
  if (!prefix_.empty() && !prefix_.ends_with(' ')) prefix_ += ' ';
  if (records_) own_parts().format = records_->parts().format;
}

Tokens PretrainedTextReader::lead() const {
  Tokens ids;
  if (language_) append({&*language_, 1}, ids);
  if (const auto opening = tokenizer_->opening();
      opening && (side_ == hub::Side::source || opens_targets_))
    append({&*opening, 1}, ids);
  return ids;
}

void PretrainedTextReader::append(TokenSpan published, Tokens& ids) const {
  for (const Token id : published)
    ids.push_back(numbers_.own(numbers_.own(id) <= kEndToken ? tokenizer_->unknown() : id));
}

Tokens PretrainedTextReader::tokens_like_character(std::string_view character) const {
  Tokens ids;
  append(tokenizer_->tokens_like(character), ids);
  return ids;
}

Tokens PretrainedTextReader::encode(std::string_view record) const {
  const std::string text = format().text_in(record);
  if (strip_spaces(text).empty()) return {kEndToken};
  Tokens ids = lead();
  // A space at the end would be a token of its own for NLLB, which never saw one there.
  append(tokenizer_->encode(prefix_ + (trims_ ? std::string(strip_spaces(text)) : text)), ids);
  ids.push_back(kEndToken);
  return ids;
}

std::string PretrainedTextReader::text_of(Token id) const {
  return numbers_.published(id) < tokenizer_->size() ? tokenizer_->text_of(numbers_.published(id))
                                                     : "";
}

std::string PretrainedTextReader::piece(Token id) const {
  return tokenizer_->piece(numbers_.published(id) < tokenizer_->size() ? numbers_.published(id)
                                                                       : tokenizer_->unknown());
}

std::string PretrainedTextReader::spell(TokenSpan ids) const {
  std::vector<std::string> pieces;
  for (const Token id : ids) pieces.push_back(piece(id));
  return fmt::to_string(fmt::join(pieces, " "));
}

std::string PretrainedTextReader::decode(TokenSpan ids) const {
  Tokens published;
  for (const Token id : ids) {
    if (numbers_.published(id) < tokenizer_->size()) published.push_back(numbers_.published(id));
  }
  // Bytes can spell anything, but an output must stay one line of text.
  std::string text = tokenizer_->decode(published);
  std::ranges::replace_if(
      text, [](char byte) { return byte == '\n' || byte == '\r' || byte == 0; }, ' ');
  return std::string(trim(text));
}

std::string PretrainedTextReader::fingerprint() const {
  return fmt::format("pretrained {} {}{}{} {} {}", fingerprint_, static_cast<int>(side_),
                     opens_targets_ ? " opened" : "",
                     language_ ? fmt::format(" in {}", *language_) : "",
                     records_ ? records_->fingerprint() : "", prefix_);
}

}  // namespace xtrain
