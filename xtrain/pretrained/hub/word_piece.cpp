// BERT's tokenizer: words and punctuation apart, then the longest piece first.

#include <unicode/normalizer2.h>
#include <unicode/uchar.h>

#include <algorithm>
#include <cctype>

#include "xtrain/base/strings.h"
#include "xtrain/pretrained/hub/added_tokens.h"
#include "xtrain/pretrained/hub/splitter.h"

namespace xtrain::hub {
namespace {

struct WordPieceOptions {
  bool clean = true;
  bool isolate_chinese = true;
  bool lower_case = true;
  std::optional<bool> strip_accents{};  // If unset, as lower_case.
  std::string continuation = "##";
  size_t max_word_characters = 100;
};

bool is_unprintable(char32_t c) {
  if (c == '\t' || c == '\n' || c == '\r') return false;
  return c == 0xFFFD || (U_GET_GC_MASK(c) & (U_GC_CC_MASK | U_GC_CF_MASK | U_GC_CO_MASK)) != 0;
}

// The gap from U+2B820 to U+2B91F is that of the `tokenizers` library.
bool is_chinese(char32_t c) {
  const auto within = [c](char32_t first, char32_t last) { return c >= first && c <= last; };
  return within(0x3400, 0x4DBF) || within(0x4E00, 0x9FFF) || within(0xF900, 0xFAFF) ||
         within(0x20000, 0x2A6DF) || within(0x2A700, 0x2B81F) || within(0x2B920, 0x2CEAF) ||
         within(0x2F800, 0x2FA1F);
}

bool stands_alone(char32_t c) {
  return c < 0x80 ? std::ispunct(static_cast<int>(c)) != 0 : major_category(c) == 'P';
}

// Form D without its non-spacing marks. The marks are sorted here because ICU takes quadratic time
// to order a run of them.
std::u32string without_accents(std::u32string_view text) {
  UErrorCode status = U_ZERO_ERROR;
  const icu::Normalizer2* form_d = icu::Normalizer2::getNFDInstance(status);
  if (U_FAILURE(status)) throw Error("ICU cannot decompose: {}", u_errorName(status));
  std::u32string parts;
  icu::UnicodeString pieces;
  for (const char32_t character : text) {
    if (!form_d->getDecomposition(character, pieces)) {
      parts += character;
      continue;
    }
    for (int32_t at = 0; at < pieces.length(); at = pieces.moveIndex32(at, 1))
      parts += static_cast<char32_t>(pieces.char32At(at));
  }
  const auto order = [&](char32_t c) { return form_d->getCombiningClass(c); };
  for (auto run = parts.begin(); run != parts.end();) {
    const auto end = std::ranges::find(run, parts.end(), 0, order);
    if (end - run > 1) std::ranges::stable_sort(run, end, {}, order);
    run = std::max(end, run + 1);
  }
  std::erase_if(parts, [](char32_t c) { return u_charType(c) == U_NON_SPACING_MARK; });
  return parts;
}

class WordPiece final : public Splitter {
 public:
  WordPiece(PieceTable table, std::string_view unknown, WordPieceOptions options)
      : Splitter(std::move(table)),
        unknown_(pieces().require(unknown)),
        options_(std::move(options)) {}

  std::string normalize(std::string_view text) const override {
    std::u32string characters;
    for (const char32_t c : to_characters(text)) {
      if (options_.clean && is_unprintable(c)) continue;
      if (options_.isolate_chinese && is_chinese(c)) {
        characters += {U' ', c, U' '};
      } else {
        characters += options_.clean && is_white_space(c) ? U' ' : c;
      }
    }
    if (options_.strip_accents.value_or(options_.lower_case)) {
      characters = without_accents(characters);
    }
    if (!options_.lower_case) return to_utf8(characters);
    std::string lower;  // Not to_lower(): here a final sigma is like any other.
    for (const char32_t c : characters) {
      append_utf8(lower, lower_case(c));
      if (c == U'İ') lower += "\u0307";
    }
    return lower;
  }

  void split(std::string_view text, Tokens& ids) const override {
    for (take_while(text, is_white_space); !text.empty(); take_while(text, is_white_space)) {
      const char* begin = text.data();
      if (!stands_alone(take_character(text))) {
        take_while(text, [](char32_t c) { return !is_white_space(c) && !stands_alone(c); });
      }
      const size_t before = ids.size();
      if (!spell({begin, text.data()}, ids)) {
        ids.resize(before);
        ids.push_back(unknown_);
      }
    }
  }

  std::string text_of(std::string_view piece) const override {
    if (!piece.starts_with(options_.continuation)) return fmt::format(" {}", piece);
    return std::string(piece.substr(options_.continuation.size()));
  }

 private:
  bool spell(std::string_view word, Tokens& ids) const {
    const auto begins_character = [](unsigned char byte) { return (byte & 0xC0) != 0x80; };
    const size_t characters = std::ranges::count_if(word, begins_character);
    if (characters > options_.max_word_characters) return false;
    for (std::string_view prefix; !word.empty(); prefix = options_.continuation) {
      std::string piece(prefix);
      piece += word.substr(0, pieces().longest());
      std::optional<Token> id;
      for (; piece.size() > prefix.size(); piece.pop_back()) {
        id = pieces().find(piece);
        if (id) break;
      }
      if (!id) return false;
      ids.push_back(*id);
      word.remove_prefix(piece.size() - prefix.size());
    }
    return true;
  }

  Token unknown_;
  WordPieceOptions options_;
};

WordPieceOptions word_piece_options(const Json& tokenizer) {
  WordPieceOptions options{.clean = false, .isolate_chinese = false, .lower_case = false};
  for (const Json* step : steps_of(tokenizer, "normalizer", {"BertNormalizer"})) {
    options.clean = json_option<bool>(*step, "clean_text").value_or(true);
    options.isolate_chinese = json_option<bool>(*step, "handle_chinese_chars").value_or(true);
    options.lower_case = json_option<bool>(*step, "lowercase").value_or(true);
    options.strip_accents = json_option<bool>(*step, "strip_accents");
  }
  if (steps_of(tokenizer, "pre_tokenizer", {"BertPreTokenizer"}).empty()) {
    throw Malformed("WordPiece is supported only with the pre_tokenizer BertPreTokenizer");
  }
  const Json& model = tokenizer.at("model");
  options.continuation =
      json_option<std::string>(model, "continuing_subword_prefix").value_or("##");
  options.max_word_characters =
      json_option<size_t>(model, "max_input_chars_per_word").value_or(100);
  return options;
}

// Applies tokenizer_config.json, which overrides other settings as it does in transformers.
WordPieceOptions as_configured(WordPieceOptions options, const TokenizerFiles& files) {
  options.lower_case = files.setting<bool>("do_lower_case").value_or(options.lower_case);
  options.isolate_chinese =
      files.setting<bool>("tokenize_chinese_chars").value_or(options.isolate_chinese);
  if (const auto strip = files.setting<bool>("strip_accents")) options.strip_accents = strip;
  return options;
}

}  // namespace

std::unique_ptr<Splitter> read_word_piece(const TokenizerFiles& files,
                                          const TokenizerScheme& /*scheme*/, Side /*side*/) {
  if (files.has("tokenizer.json")) {
    return files.with_json("tokenizer.json", [&](const Json& tokenizer) {
      const Json& model = tokenizer.at("model");
      return std::make_unique<WordPiece>(PieceTable::from_json(model.at("vocab")),
                                         model.at("unk_token").get<std::string>(),
                                         as_configured(word_piece_options(tokenizer), files));
    });
  }
  return files.with_bytes("vocab.txt", [&](std::string_view bytes) {
    std::vector<std::string> pieces;
    for (const std::string_view line : lines_of_text(bytes)) pieces.emplace_back(trim(line));
    return std::make_unique<WordPiece>(PieceTable(std::move(pieces)),
                                       named_token(files, "unk_token", "[UNK]").content,
                                       as_configured({}, files));
  });
}

}  // namespace xtrain::hub
