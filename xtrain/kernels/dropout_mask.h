#pragma once

#include <cstddef>
#include <cstdint>

namespace xtrain::kernels {

// A dropout mask that is never stored: each element is a hash of its site, row and column, so the
// backward pass finds it again, and a sentence has the same mask in whatever batch it stands.
struct DropoutMask {
  // The hash is Chris Wellons's public-domain "lowbias32".
  static constexpr uint32_t kFirstMultiplier = 0x7feb352d;
  static constexpr uint32_t kSecondMultiplier = 0x846ca68b;
  static constexpr uint32_t kColumnStep = 0x9e3779b9;

  const uint32_t* row_keys = nullptr;  // Null keeps everything.
  uint32_t site = 0;
  uint32_t threshold = 0;  // The rate, as a share of 2^32.
  float scale = 1;

  static constexpr uint32_t hash(uint32_t x) {
    x = (x ^ (x >> 16)) * kFirstMultiplier;
    x = (x ^ (x >> 15)) * kSecondMultiplier;
    return x ^ (x >> 16);
  }

  bool active() const { return row_keys != nullptr; }
  uint32_t row_seed(size_t row) const { return hash(row_keys[row] ^ site); }

  // What an element is multiplied by.
  float factor(size_t row, uint32_t column) const {
    return !active() || hash(row_seed(row) + (column * kColumnStep)) >= threshold ? scale : 0;
  }

  DropoutMask from_row(size_t row) const {
    return {active() ? row_keys + row : nullptr, site, threshold, scale};
  }

  // An independent mask over the same rows.
  DropoutMask for_head(uint32_t head) const {
    return {row_keys, hash(site + head), threshold, scale};
  }
};

}  // namespace xtrain::kernels
