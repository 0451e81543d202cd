#include "xtrain/pretrained/hub/piece_table.h"

#include <algorithm>

namespace xtrain::hub {
namespace {

// Limits far above any published vocabulary, which bound what a damaged file can cost.
constexpr uint64_t kMaxTokenId = 4'000'000;
constexpr size_t kMaxPieceBytes = 4096;

}  // namespace

PieceTable::PieceTable(std::vector<std::string> pieces) : pieces_(std::move(pieces)) {
  ids_.reserve(pieces_.size());
  for (Token id = 0; id < size(); ++id) {
    const std::string& piece = pieces_[id];
    if (piece.size() > kMaxPieceBytes) throw Malformed("piece {} has {} bytes", id, piece.size());
    if (!piece.empty()) ids_[piece] = id;
    longest_ = std::max(longest_, piece.size());
  }
  if (ids_.empty()) throw Malformed("the vocabulary is empty");
}

PieceTable PieceTable::from_json(const Json& ids) {
  if (!ids.is_object()) throw Malformed("the vocabulary must map pieces to ids");
  std::vector<std::string> pieces(ids.size());
  size_t used = 0;
  for (const auto& [piece, number] : ids.items()) {
    const size_t id = token_id_from(number);
    used = std::max(used, id + 1);
    if (used > pieces.size()) pieces.resize(used);
    if (!pieces[id].empty()) {
      throw Malformed("'{}' and '{}' both have the id {}", pieces[id], piece, id);
    }
    pieces[id] = piece;
  }
  pieces.resize(used);
  return PieceTable(std::move(pieces));
}

std::optional<Token> PieceTable::find(std::string_view piece) const {
  const auto found = ids_.find(piece);
  return found == ids_.end() ? std::nullopt : std::optional(found->second);
}

Token PieceTable::require(std::string_view piece) const {
  if (const std::optional<Token> id = find(piece)) return *id;
  throw Malformed("the vocabulary has no '{}'", piece);
}

Token token_id_from(const Json& number) {
  if (!number.is_number_unsigned() || number.get<uint64_t>() > kMaxTokenId) {
    throw Malformed("an id must be a whole number from 0 to {}, got {}", kMaxTokenId,
                    number.is_primitive() ? number.dump() : number.type_name());
  }
  return number.get<Token>();
}

}  // namespace xtrain::hub
