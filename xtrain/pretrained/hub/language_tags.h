#pragma once

#include <atomic>
#include <string>
#include <string_view>
#include <vector>

#include "xtrain/pretrained/hub/piece_table.h"

namespace xtrain::hub {

// The pieces, such as ">>fr<<", with which a source tells a Marian model what language to write.
class LanguageTags {
 public:
  LanguageTags(const PieceTable& pieces, std::string source);

  // Refuses a tag that is not one of the model's, and warns once of a text that needs one.
  void check(std::string_view text) const;

 private:
  std::vector<std::string> tags_;
  std::string source_;
  mutable std::atomic<bool> has_warned_ = false;
};

}  // namespace xtrain::hub
