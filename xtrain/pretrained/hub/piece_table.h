#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "xtrain/pretrained/hub/tokenizer_files.h"
#include "xtrain/text/token.h"

namespace xtrain::hub {

// A vocabulary's pieces, by id and by spelling.
class PieceTable {
 public:
  // An empty piece marks an unused id. Lookup finds the later of two equal pieces.
  explicit PieceTable(std::vector<std::string> pieces);
  // From {"piece": id}.
  static PieceTable from_json(const Json& ids);
  PieceTable(PieceTable&&) = default;

  Token size() const { return static_cast<Token>(pieces_.size()); }
  const std::string& operator[](Token id) const { return pieces_[id]; }
  std::optional<Token> find(std::string_view piece) const;
  Token require(std::string_view piece) const;
  // The length of the longest piece, in bytes.
  size_t longest() const { return longest_; }

 private:
  std::vector<std::string> pieces_;
  std::unordered_map<std::string_view, Token> ids_;
  size_t longest_ = 0;
};

Token token_id_from(const Json& number);

}  // namespace xtrain::hub
