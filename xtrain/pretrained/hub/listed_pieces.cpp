// Marian and M2M-100 split text with a sentencepiece model, and look its pieces up in a list of
// their own. Marian has a model for each side.

#include "xtrain/base/strings.h"
#include "xtrain/pretrained/hub/added_tokens.h"
#include "xtrain/pretrained/hub/character_map.h"
#include "xtrain/pretrained/hub/splitter.h"
#include "xtrain/text/subwords.h"

namespace xtrain::hub {
namespace {

class ListedPieces final : public Splitter {
 public:
  ListedPieces(PieceTable table, std::string_view unknown, std::unique_ptr<SubwordModel> model,
               bool has_tags)
      : Splitter(std::move(table)),
        unknown_(pieces().require(unknown)),
        model_(std::move(model)),
        has_tags_(has_tags) {}

  void split(std::string_view text, Tokens& ids) const override {
    const auto add = [&](std::string_view piece) {
      ids.push_back(pieces().find(piece).value_or(unknown_));
    };
    // A model with several target languages is told which to write by a first piece like ">>fr<<".
    const size_t end =
        has_tags_ && text.starts_with(">>") ? text.find("<<") : std::string_view::npos;
    if (end != std::string_view::npos) {
      add(text.substr(0, end + 2));
      text.remove_prefix(end + 2);
    }
    for (const std::string& piece : model_->encode_as_pieces(text)) add(piece);
  }

  std::string text_of(std::string_view piece) const override {
    return replace_all(piece, kWordStart, " ");
  }

 private:
  Token unknown_;
  std::unique_ptr<SubwordModel> model_;
  bool has_tags_;
};

}  // namespace

std::unique_ptr<Splitter> read_listed_pieces(const TokenizerFiles& files,
                                             const TokenizerScheme& scheme, Side side) {
  if (files.setting<bool>("separate_vocabs").value_or(false)) {
    throw InputError("{}: 'separate_vocabs': true is not supported",
                     files.describe("tokenizer_config.json"));
  }
  if (files.setting<std::string>("language_codes").value_or("m2m100") != "m2m100") {
    throw InputError("{}: only the 'language_codes' of m2m100 are supported",
                     files.describe("tokenizer_config.json"));
  }
  const std::string& name = side == Side::source ? scheme.files.at(1) : scheme.files.back();
  auto model = files.with_bytes(name, [&](const std::string& bytes) {
    CharacterMap::from_sentencepiece_model(bytes);  // Validate the map: sentencepiece would not.
    return std::make_unique<SubwordModel>(bytes, files.describe(name));
  });
  return files.with_json("vocab.json", [&](Json ids) {
    if (scheme.languages && ids.is_object()) {
      for (const std::string& code : scheme.languages->fixed_codes)
        ids.emplace(scheme.languages->token_of(code), ids.size());
    }
    return std::make_unique<ListedPieces>(PieceTable::from_json(ids),
                                          named_token(files, "unk_token", "<unk>").content,
                                          std::move(model), scheme.has_target_tags);
  });
}

}  // namespace xtrain::hub
