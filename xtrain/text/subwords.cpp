#include "xtrain/text/subwords.h"

#include <sentencepiece_processor.h>

#include "xtrain/base/checksum.h"
#include "xtrain/base/error.h"

namespace xtrain {
namespace {

void expect_ok(const sentencepiece::util::Status& status) {
  if (!status.ok()) throw Error("sentencepiece: {}", status.ToString());
}

}  // namespace

SubwordModel::SubwordModel(const std::string& bytes, std::string_view name)
    : processor_(std::make_unique<sentencepiece::SentencePieceProcessor>()),
      fingerprint_(Checksum().add(bytes).hex()) {
  if (!processor_->LoadFromSerializedProto(bytes).ok()) {
    throw InputError("{} is not a sentencepiece model", name);
  }
}

SubwordModel::~SubwordModel() = default;

Tokens SubwordModel::encode(std::string_view text) const {
  Tokens ids;
  expect_ok(processor_->Encode(text, &ids));
  return ids;
}

std::vector<std::string> SubwordModel::encode_as_pieces(std::string_view text) const {
  std::vector<std::string> pieces;
  expect_ok(processor_->Encode(text, &pieces));
  return pieces;
}

std::string SubwordModel::decode(TokenSpan ids) const {
  std::string text;
  expect_ok(processor_->Decode(Tokens(ids.begin(), ids.end()), &text));
  return text;
}

std::string SubwordModel::bytes() const { return processor_->serialized_model_proto(); }

Token SubwordModel::size() const { return processor_->GetPieceSize(); }

Token SubwordModel::unknown() const { return processor_->unk_id(); }

const std::string& SubwordModel::piece(Token id) const { return processor_->IdToPiece(id); }

float SubwordModel::score(Token id) const { return processor_->GetScore(id); }

bool SubwordModel::is_text(Token id) const {
  return !processor_->IsUnknown(id) && !processor_->IsControl(id) && !processor_->IsByte(id) &&
         !processor_->IsUnused(id);
}

std::optional<Token> SubwordModel::find_text(std::string_view piece) const {
  const Token id = processor_->PieceToId(piece);
  return is_text(id) ? std::optional(id) : std::nullopt;
}

// The model's type is not in the library's interface, but shows in what it refuses to do.
bool SubwordModel::is_unigram() const {
  std::vector<Tokens> segmentations;
  return processor_->NBestEncode("a", 2, &segmentations).ok();
}

bool SubwordModel::can_sample() const {
  Tokens ids;
  return processor_->SampleEncode("a", -1, 0.1F, &ids).ok();
}

}  // namespace xtrain
