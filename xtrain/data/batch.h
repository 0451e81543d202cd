#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <algorithm>
#include <string>
#include "xtrain/text/token.h"

namespace xtrain {

// One side of a batch: sentences end to end, without padding. Each ends in </s>. If the reader has
// no ids, there are only the records, and `offsets` gives their lengths.
struct PackedIds {
  Tokens ids;
  std::vector<int64_t> offsets{0};  // Sentence i is ids[offsets[i], offsets[i + 1]).

  std::vector<Tokens> factors;       // Further ids for each token, from a !CompoundReader.
  std::vector<std::string> records;  // Of each sentence, if the reader keeps them.

  size_t size() const { return offsets.size() - 1; }

  size_t length(size_t i) const { return offsets[i + 1] - offsets[i]; }
  int64_t token_count() const { return offsets.back(); }
  TokenSpan operator[](size_t i) const {
    return ids.empty() ? TokenSpan() : TokenSpan(ids).subspan(offsets[i], length(i));
  }

  void add_without_ids(size_t length) {
    offsets.push_back(token_count() + static_cast<int64_t>(length));
  }

  void add(TokenSpan sentence, std::span<const Tokens> its_factors = {}) {
    ids.insert(ids.end(), sentence.begin(), sentence.end());
    offsets.push_back(static_cast<int64_t>(ids.size()));
    factors.resize(its_factors.size());
    for (size_t i = 0; i < factors.size(); ++i) {
      factors[i].insert(factors[i].end(), its_factors[i].begin(), its_factors[i].end());
    }
  }

  // Appends sentence i of `other`.
  void add(const PackedIds& other, size_t i) {
    std::vector<Tokens> own;
    for (const Tokens& all : other.factors) {
      own.emplace_back(all.begin() + other.offsets[i], all.begin() + other.offsets[i + 1]);
    }
    other.ids.empty() ? add_without_ids(other.length(i)) : add(other[i], own);
    if (!other.records.empty()) records.push_back(other.records[i]);
  }

  // What a decoder reads: at each place the token before it, and at a sentence's first, <s>.
  Tokens shifted() const {
    Tokens before(ids.size(), kStartToken);
    for (size_t i = 0; i < size(); ++i) {
      std::copy(ids.begin() + offsets[i], ids.begin() + offsets[i + 1] - 1,
                before.begin() + offsets[i] + 1);
    }
    return before;
  }
};

struct Batch {
  PackedIds src;
  PackedIds trg;
  std::vector<uint64_t> sentence_ids;  // Places in the corpus. They key the dropout masks.

  size_t size() const { return src.size(); }
  int64_t token_count() const { return src.token_count() + trg.token_count(); }

  void add(TokenSpan source, TokenSpan target, uint64_t sentence_id) {
    src.add(source);
    trg.add(target);
    sentence_ids.push_back(sentence_id);
  }

  // Appends a pair whose source is sentence i of `sources`, factors included.
  void add(const PackedIds& sources, size_t i, TokenSpan target, uint64_t sentence_id) {
    src.add(sources, i);
    trg.add(target);
    sentence_ids.push_back(sentence_id);
  }
};

}  // namespace xtrain
