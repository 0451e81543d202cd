#pragma once

#include <cstdint>

#include "xtrain/kernels/rows.h"

// Products on Intel's matrix unit, AMX. Its factors are 32-bit words of two bfloat16 or four bytes,
// as in words-inl.h, so a panel is already laid out as the unit wants it.
namespace xtrain::kernels {

// The emulation does in plain C++ what the unit does, very slowly.
enum class Amx : uint8_t { off, emulated, on };

// It is on if the CPU has the unit, Linux lets the process use it, a trial product equals the
// emulation's, and XTRAIN_AMX is not "off".
Amx chosen_amx();
void choose_amx(Amx amx);

// Multiplies some rows of the left factor by one panel after another. A thread may have only one at
// a time.
class AmxProduct {
 public:
  static constexpr size_t kTileSide = 16;
  static constexpr size_t kWidestPanel = 64;

  struct Left {
    ConstRows words;  // [rows, depth], or its transpose.
    bool transposed;
    size_t rows;
    size_t depth;  // In words.
    bool is_int8;  // Unsigned bytes, by a panel of signed ones. Otherwise both are bfloat16.
  };

  AmxProduct(const Left& left, Amx amx);
  AmxProduct(const AmxProduct&) = delete;
  AmxProduct& operator=(const AmxProduct&) = delete;
  ~AmxProduct();

  // `panel` is [depth, width], and `width` a multiple of kTileSide. The sums are float32, or int32
  // for bytes, and last until the next call.
  ConstRows times(const float* panel, size_t width) const;

 private:
  template <class Unit>
  void multiply(Unit unit, ConstRows panel) const;

  Amx amx_;
  bool is_int8_;
  size_t rows_;
  size_t depth_;
  Rows left_{};  // A copy, padded with zeros to whole tiles.
  float* sums_ = nullptr;
};

}  // namespace xtrain::kernels
