#include "xtrain/pretrained/hub/tokenizer.h"

#include <unicode/unistr.h>

#include <algorithm>

#include "xtrain/pretrained/hub/added_tokens.h"
#include "xtrain/pretrained/hub/language_tags.h"
#include "xtrain/pretrained/hub/splitter.h"
#include "xtrain/pretrained/hub/token_finder.h"

namespace xtrain::hub {
namespace {

// The algorithm of a tokenizer.json. Old files do not name it, so there it is inferred.
std::string algorithm_in(const Json& tokenizer) {
  const Json& model = tokenizer.at("model");
  if (const auto type = json_option<std::string>(model, "type")) return *type;
  if (model.contains("merges")) return "BPE";
  if (model.at("vocab").is_array()) return "Unigram";
  return model.contains("continuing_subword_prefix") ? "WordPiece" : "WordLevel";
}

bool splits_bytes(const Json& tokenizer) {
  return json_member(tokenizer, "pre_tokenizer").dump().find("Metaspace") == std::string::npos;
}

std::unique_ptr<Splitter> read_splitter(const TokenizerFiles& files, const TokenizerScheme& scheme,
                                        Side side) {
  if (!scheme.reads_tokenizer_json || !files.has("tokenizer.json"))
    return scheme.read(files, scheme, side);
  const std::string algorithm = files.with_json("tokenizer.json", algorithm_in);
  if (algorithm == "WordPiece") return read_word_piece(files, scheme, side);
  if (algorithm == "Unigram") return read_unigram(files, scheme, side);
  if (algorithm == "BPE") {
    return files.with_json("tokenizer.json", splits_bytes)
               ? read_byte_pairs(files, scheme, side)
               : read_character_pairs(files, scheme, side);
  }
  throw InputError("{}: the model {} is not supported", files.describe("tokenizer.json"),
                   algorithm);
}

// Replaces each stray byte or unfinished character by one U+FFFD.
std::string as_valid_utf8(std::string_view bytes) {
  std::string text;
  icu::UnicodeString::fromUTF8(bytes).toUTF8String(text);
  return text;
}

class PublishedTokenizer final : public Tokenizer {
 public:
  PublishedTokenizer(const TokenizerFiles& files, const TokenizerScheme& scheme,
                     std::unique_ptr<Splitter> splitter, std::unique_ptr<LanguageTags> tags)
      : scheme_(scheme), splitter_(std::move(splitter)), tags_(std::move(tags)) {
    const TokenizerScheme::SpecialTokens& defaults = scheme.special;
    const bool framed = !defaults.opening.empty();
    const AddedToken unknown = named_token(files, "unk_token", defaults.unknown);
    const AddedToken opening = named_token(files, "cls_token", defaults.opening);
    const AddedToken closing =
        named_token(files, framed ? "sep_token" : "eos_token", defaults.closing);
    std::vector<AddedToken> special{unknown, opening, closing};
    special.push_back(named_token(files, "pad_token", defaults.padding));
    special.push_back(named_token(files, "mask_token", defaults.mask));
    for (const char* role : {"bos_token", "eos_token", "sep_token"}) {
      special.push_back(named_token(files, role, ""));
    }
    for (const std::string& content : defaults.others) special.push_back({content});
    if (scheme.languages) {
      for (const std::string& code : scheme.languages->fixed_codes)
        special.push_back({scheme.languages->token_of(code)});
    }
    for (Token id = 0; id < pieces().size(); ++id) {  // T5's marks for masked spans.
      if (pieces()[id].starts_with("<extra_id_")) special.push_back({pieces()[id]});
    }
    added_ = read_added_tokens(files, pieces(), std::move(special));

    unknown_ = id_of(unknown.content);
    closing_ = id_of(closing.content);
    if (framed) opening_ = id_of(opening.content);
    size_ = std::max(pieces().size(), added_.rbegin()->first + 1);
    for (const auto& [id, token] : added_) {
      if (token.normalized) {
        after_normalizing_.add(splitter_->normalize(token.content), id, token);
      } else {
        before_normalizing_.add(token.content, id, token);
      }
    }
  }

  Tokens encode(std::string_view text) const override {
    if (tags_) tags_->check(text);
    return ids_of(text);
  }

  Tokens encode_word(std::string_view word) const override {
    return word.empty() ? Tokens() : ids_of(fmt::format(" {}", word));
  }

  // Skips ids that the tokenizer lacks, since a model's table may have spare rows.
  std::string decode(TokenSpan ids) const override {
    std::string bytes;
    for (const Token id : ids) {
      if (id >= 0 && id < size_) bytes += text_of(id);
    }
    return std::string(strip_spaces(as_valid_utf8(bytes)));
  }

  Token size() const override { return size_; }
  bool is_added(Token id) const override { return added_.contains(id); }

  const std::string& piece(Token id) const override {
    static const std::string kUnused;
    if (const auto found = added_.find(id); found != added_.end()) return found->second.content;
    return id < pieces().size() ? pieces()[id] : kUnused;
  }

  std::string text_of(Token id) const override {
    const auto found = added_.find(id);
    if (found == added_.end()) return piece(id).empty() ? "" : splitter_->text_of(piece(id));
    const AddedToken& token = found->second;
    if (token.special) return "";
    return (token.lstrip || !splitter_->keeps_spaces() ? " " : "") + token.content;
  }

  Token unknown() const override { return unknown_; }
  std::optional<Token> opening() const override { return opening_; }
  Token closing() const override { return closing_; }

  std::map<std::string, Token> languages() const override {
    std::map<std::string, Token> codes;
    if (!scheme_.languages) return codes;
    const std::string_view around = scheme_.languages->around;
    for (const auto& [id, token] : added_) {
      const std::string& text = token.content;
      if (token.special && text.size() > 2 * around.size() && !text.starts_with('<') &&
          text.starts_with(around) && text.ends_with(around))
        codes[text.substr(around.size(), text.size() - (2 * around.size()))] = id;
    }
    return codes;
  }

 private:
  const PieceTable& pieces() const { return splitter_->pieces(); }

  Tokens ids_of(std::string_view text) const {
    Tokens ids;
    before_normalizing_.scan(text, ids, [&](std::string_view raw) {
      after_normalizing_.scan(splitter_->normalize(raw), ids,
                              [&](std::string_view plain) { splitter_->split(plain, ids); });
    });
    return ids;
  }

  Token id_of(const std::string& content) const {
    for (const auto& [id, token] : added_) {
      if (token.content == content) return id;
    }
    throw Malformed("the vocabulary has no '{}'", content);
  }

  const TokenizerScheme& scheme_;
  std::unique_ptr<Splitter> splitter_;
  std::unique_ptr<LanguageTags> tags_;  // Only of Marian's source side.
  AddedTokens added_;
  TokenFinder before_normalizing_;
  TokenFinder after_normalizing_;
  Token size_ = 0;
  Token unknown_ = 0;
  std::optional<Token> opening_;
  Token closing_ = 0;
};

}  // namespace

std::unique_ptr<Tokenizer> make_tokenizer(const Files& files, std::string_view model_type,
                                          Side side, const std::string& source) {
  const TokenizerFiles reader(files, source);
  const TokenizerScheme& scheme = scheme_for(reader, model_type, source);
  const std::string own_file = scheme.files.empty() ? "tokenizer_config.json" : scheme.files[0];
  return reader.blaming(reader.has("tokenizer.json") ? "tokenizer.json" : own_file, [&] {
    std::unique_ptr<Splitter> splitter = read_splitter(reader, scheme, side);
    auto tags = scheme.has_target_tags && side == Side::source
                    ? std::make_unique<LanguageTags>(splitter->pieces(), source)
                    : nullptr;
    return std::make_unique<PublishedTokenizer>(reader, scheme, std::move(splitter),
                                                std::move(tags));
  });
}

}  // namespace xtrain::hub
