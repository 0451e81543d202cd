#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "xtrain/text/token.h"

namespace xtrain {

// Sentences end to end, without padding. Each ends in </s>.
struct PackedIds {
  Tokens ids;
  std::vector<int64_t> offsets{0};  // Sentence i is ids[offsets[i], offsets[i + 1]).

  size_t size() const { return offsets.size() - 1; }

  TokenSpan operator[](size_t i) const {
    return TokenSpan(ids).subspan(offsets[i], offsets[i + 1] - offsets[i]);
  }

  void add(TokenSpan sentence) {
    ids.insert(ids.end(), sentence.begin(), sentence.end());
    offsets.push_back(static_cast<int64_t>(ids.size()));
  }
};

struct Batch {
  PackedIds src;
  PackedIds trg;
  std::vector<uint64_t> sentence_ids;  // Places in the corpus. They key the dropout masks.

  size_t size() const { return src.size(); }

  void add(TokenSpan source, TokenSpan target, uint64_t sentence_id) {
    src.add(source);
    trg.add(target);
    sentence_ids.push_back(sentence_id);
  }
};

}  // namespace xtrain
