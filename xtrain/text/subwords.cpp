#include "xtrain/text/subwords.h"

#include <sentencepiece_processor.h>

#include <algorithm>

#include "xtrain/base/checksum.h"
#include "xtrain/base/error.h"
#include "xtrain/base/strings.h"
#include "xtrain/text/records.h"
#include "xtrain/text/stand_ins.h"
#include "xtrain/text/taught_spellings.h"
#include "xtrain/text/unicode.h"

namespace xtrain {
namespace {

void expect_ok(const sentencepiece::util::Status& status) {
  if (!status.ok()) throw Error("sentencepiece: {}", status.ToString());
}

}  // namespace

std::string prepare_for_subwords(std::string_view line) {
  if (is_blank(line)) return "";
  std::string text = hide_word_starts(to_composed(trim(line)));
  std::ranges::replace(text, '\r', ' ');
  return text;
}

SubwordModel::SubwordModel(const std::string& bytes, std::string_view name, Preparation preparation)
    : processor_(std::make_unique<sentencepiece::SentencePieceProcessor>()),
      preparation_(preparation),
      fingerprint_(Checksum().add(bytes).hex()) {
  if (!processor_->LoadFromSerializedProto(bytes).ok()) {
    throw InputError("{} is not a sentencepiece model", name);
  }
  if (preparation == Preparation::none) return;
  fingerprint_ += preparation == Preparation::exact ? " exact" : " lenient";
  for (Token id = 0; preparation == Preparation::lenient && id < size(); ++id) {
    if (!is_text(id)) continue;
    for (const char32_t character : to_characters(piece(id))) alphabet_.insert(character);
  }
}

SubwordModel::~SubwordModel() = default;

std::string SubwordModel::in_known_characters(std::string_view text) const {
  const auto is_known = [&](char32_t one) { return one == ' ' || alphabet_.contains(one); };
  std::u32string known;
  for (const char32_t character : to_characters(text)) {
    const std::u32string own(1, character);
    const std::u32string plainer = is_known(character) ? own : plainer_form(character);
    known += std::ranges::all_of(plainer, is_known) ? plainer : own;
  }
  return to_utf8(known);
}

// Encodes `text`, and replaces it by the prepared form that was segmented.
Tokens SubwordModel::encode_prepared(std::string& text) const {
  if (preparation_ != Preparation::none) text = prepare_for_subwords(text);
  Tokens ids;
  expect_ok(processor_->Encode(text, &ids));
  if (preparation_ == Preparation::lenient && std::ranges::find(ids, unknown()) != ids.end()) {
    text = in_known_characters(text);
    expect_ok(processor_->Encode(text, &ids));
  }
  return ids;
}

Tokens SubwordModel::encode(std::string_view text) const {
  std::string own(text);
  return encode_prepared(own);
}

std::vector<std::string> SubwordModel::encode_as_pieces(std::string_view text) const {
  std::string own(text);
  const Tokens ids = encode_prepared(own);
  std::vector<std::string> pieces;
  if (std::ranges::find(ids, unknown()) == ids.end()) {
    for (const Token id : ids) pieces.push_back(piece(id));
  } else {
    expect_ok(processor_->Encode(own, &pieces));
  }
  if (preparation_ != Preparation::none)
    std::ranges::transform(pieces, pieces.begin(), hide_spaces);
  return pieces;
}

std::string SubwordModel::decode(TokenSpan ids) const {
  std::string text;
  expect_ok(processor_->Decode(Tokens(ids.begin(), ids.end()), &text));
  return preparation_ == Preparation::none ? text : reveal_hidden(text);
}

std::string SubwordModel::token(Token id) const {
  return preparation_ == Preparation::none ? piece(id) : hide_spaces(piece(id));
}

bool SubwordModel::can_spell(std::string_view text) const {
  Tokens ids;
  expect_ok(processor_->Encode(text, &ids));
  return std::ranges::find(ids, unknown()) == ids.end();
}

// The text is put between digits, so that white space is not stripped and marks do not combine.
bool SubwordModel::rewrites(std::string_view text) const {
  const std::string framed = fmt::format("0{}0", text);
  return processor_->Normalize(framed).find(framed) == std::string::npos;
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

bool SubwordModel::takes_words() const {
  return !can_sample() && processor_->EncodeAsIds("\U0010FFFD \U0010FFFD").size() <= 2;
}

}  // namespace xtrain
