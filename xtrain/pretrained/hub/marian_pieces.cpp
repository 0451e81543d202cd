// Marian splits each language with a sentencepiece model, and numbers the pieces of both in one
// list.

#include "xtrain/base/strings.h"
#include "xtrain/pretrained/hub/added_tokens.h"
#include "xtrain/pretrained/hub/character_map.h"
#include "xtrain/pretrained/hub/splitter.h"
#include "xtrain/text/subwords.h"

namespace xtrain::hub {
namespace {

class MarianPieces final : public Splitter {
 public:
  MarianPieces(PieceTable table, std::string_view unknown, std::unique_ptr<SubwordModel> model)
      : Splitter(std::move(table)), unknown_(pieces().require(unknown)), model_(std::move(model)) {}

  void split(std::string_view text, Tokens& ids) const override {
    const auto add = [&](std::string_view piece) {
      ids.push_back(pieces().find(piece).value_or(unknown_));
    };
    // A model with several target languages is told which to write by a first piece like ">>fr<<".
    const size_t end = text.starts_with(">>") ? text.find("<<") : std::string_view::npos;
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
};

}  // namespace

std::unique_ptr<Splitter> read_marian_pieces(const TokenizerFiles& files, Side side) {
  if (files.setting<bool>("separate_vocabs").value_or(false)) {
    throw InputError("{}: 'separate_vocabs': true is not supported",
                     files.describe("tokenizer_config.json"));
  }
  const std::string name = side == Side::source ? "source.spm" : "target.spm";
  auto model = files.with_bytes(name, [&](const std::string& bytes) {
    CharacterMap::from_sentencepiece_model(bytes);  // Validate the map: sentencepiece would not.
    return std::make_unique<SubwordModel>(bytes, files.describe(name));
  });
  return files.with_json("vocab.json", [&](const Json& ids) {
    return std::make_unique<MarianPieces>(PieceTable::from_json(ids),
                                          named_token(files, "unk_token", "<unk>").content,
                                          std::move(model));
  });
}

}  // namespace xtrain::hub
