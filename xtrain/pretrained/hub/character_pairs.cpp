// BPE over the characters of each word, as sentencepiece learns it for NLLB.

#include "xtrain/base/strings.h"
#include "xtrain/pretrained/hub/merges.h"
#include "xtrain/pretrained/hub/sentencepiece_parts.h"
#include "xtrain/pretrained/hub/splitter.h"
#include "xtrain/text/subwords.h"

namespace xtrain::hub {
namespace {

class CharacterPairs final : public Splitter {
 public:
  CharacterPairs(PieceTable table, std::string_view unknown, CharacterMap map)
      : Splitter(std::move(table)), unknown_(pieces().require(unknown)), map_(std::move(map)) {}

  void add_merge(const Json& merge) { merges_.add(pieces(), halves_of_merge(merge)); }

  // A sentencepiece model lists no merges. Any two pieces that spell a third are one, and the
  // pieces are in the order in which they were learnt.
  void derive_merges() {
    for (Token id = 0; id < pieces().size(); ++id) {
      const std::string_view whole = pieces()[id];
      for (std::string_view right = whole; !right.empty();) {
        take_character(right);
        const std::optional<Token> first =
            pieces().find(whole.substr(0, whole.size() - right.size()));
        const std::optional<Token> second = first ? pieces().find(right) : std::nullopt;
        if (first && second) merges_.add(*first, *second, id);
      }
    }
  }

  std::string normalize(std::string_view text) const override { return map_.apply(text); }

  // Spaces begin a word, even at the end of the text.
  void split(std::string_view text, Tokens& ids) const override {
    while (!text.empty()) {
      if (take_while(text, [](char32_t c) { return c == ' '; }).empty() &&
          text.starts_with(kWordStart))
        text.remove_prefix(kWordStart.size());
      std::string word(kWordStart);
      word += take_while(text, [](char32_t c) { return c != ' ' && c != U'▁'; });
      merges_.apply(letters_of(word), ids);
    }
  }

  std::string text_of(std::string_view piece) const override {
    return replace_all(piece, kWordStart, " ");
  }

 private:
  // A run of unknown characters is one token.
  Tokens letters_of(std::string_view word) const {
    Tokens letters;
    while (!word.empty()) {
      const char* begin = word.data();
      take_character(word);
      const Token id = pieces().find({begin, word.data()}).value_or(unknown_);
      if (id != unknown_ || letters.empty() || letters.back() != unknown_) letters.push_back(id);
    }
    return letters;
  }

  Token unknown_;
  CharacterMap map_;
  Merges merges_;
};

std::unique_ptr<Splitter> character_pairs_from(const Json& tokenizer) {
  expect_metaspace(tokenizer);
  const Json& model = tokenizer.at("model");
  expect_plain_merges(model);
  auto pairs = std::make_unique<CharacterPairs>(
      PieceTable::from_json(model.at("vocab")),
      json_option<std::string>(model, "unk_token").value_or("<unk>"),
      sentencepiece_normalizer(tokenizer));
  for (const Json& merge : model.at("merges")) pairs->add_merge(merge);
  return pairs;
}

}  // namespace

std::unique_ptr<Splitter> read_character_pairs(const TokenizerFiles& files,
                                               const TokenizerScheme& scheme, Side /*side*/) {
  if (files.has("tokenizer.json")) return files.with_json("tokenizer.json", character_pairs_from);
  NumberedModel model = read_numbered_model(files, scheme);
  if (model.is_unigram) throw Malformed("only BPE models are supported");
  auto pairs = std::make_unique<CharacterPairs>(PieceTable(std::move(model.vocabulary.pieces)),
                                                scheme.special.unknown, std::move(model.map));
  pairs->derive_merges();
  return pairs;
}

}  // namespace xtrain::hub
