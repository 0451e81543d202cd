#pragma once

#include <string>
#include <vector>

#include "xtrain/base/files.h"
#include "xtrain/base/random.h"

// Cleaning and splitting a parallel corpus that fits the memory.

namespace xtrain {

struct LinePair {
  std::string source;
  std::string target;

  bool operator==(const LinePair&) const = default;
};
using LinePairs = std::vector<LinePair>;

// Throws an InputError if the two differ in length.
LinePairs read_pairs(const Path& sources, const Path& targets);

struct CleaningRules {
  bool remove_duplicates = true;
  bool remove_copies = true;
  std::optional<double> max_length_ratio = 3;
  bool remove_held_out = true;
};

// What went, each pair under its first reason.
struct Removed {
  size_t total() const { return empty + held_out + duplicates + copies + lopsided; }
  // "3 with an empty side, 12 duplicated", or "none".
  std::string describe() const;

  size_t empty = 0;
  size_t held_out = 0;
  size_t duplicates = 0;
  size_t copies = 0;
  size_t lopsided = 0;
};

// Texts are compared in NFC and with single spaces. A pair with an empty side always goes.
Removed clean_pairs(LinePairs& pairs, const CleaningRules& rules,
                    std::span<const LinePair> held_out = {});

// Takes about `count` pairs out at random. Pairs with the same source stay together, and both parts
// keep their order.
LinePairs split_off(LinePairs& pairs, size_t count, Random random);
// Likewise one of `folds` parts, from 1. With the same stream, each pair is in exactly one of them.
LinePairs split_off_fold(LinePairs& pairs, int fold, int folds, Random random);

}  // namespace xtrain
