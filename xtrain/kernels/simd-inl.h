// What the kernels share. Highway includes this once per instruction set, hence the odd guard.
#if defined(XTRAIN_KERNELS_SIMD_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef XTRAIN_KERNELS_SIMD_INL_H_
#undef XTRAIN_KERNELS_SIMD_INL_H_
#else
#define XTRAIN_KERNELS_SIMD_INL_H_
#endif

#include <hwy/highway.h>

#include <numbers>

#include "xtrain/kernels/dropout_mask.h"
#include "xtrain/kernels/rows.h"

HWY_BEFORE_NAMESPACE();
namespace xtrain::kernels::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::ScalableTag<float> kFloats;
constexpr hn::ScalableTag<uint32_t> kWords;
constexpr size_t kLanes = hn::MaxLanes(kFloats);
constexpr float kVeryLow = -1e30F;
using Vec = hn::Vec<decltype(kFloats)>;

HWY_INLINE Vec splat(float value) { return hn::Set(kFloats, value); }
HWY_INLINE Vec zeros() { return hn::Zero(kFloats); }
HWY_INLINE float sum_of(Vec x) { return hn::ReduceSum(kFloats, x); }
HWY_INLINE float max_of(Vec x) { return hn::ReduceMax(kFloats, x); }

// For x up to 88, to about float32's precision. What would be a denormal number is 0, which
// saves the steps that Highway's Exp takes for those.
HWY_INLINE Vec exponential(Vec x) {
  // Adding this rounds to an integer n, and leaves the exponent of 2^n in the lowest bits.
  const Vec rounder = splat(0x1.8p23F + 127);
  const Vec shifted = hn::MulAdd(x, splat(std::numbers::log2e_v<float>), rounder);
  const Vec n = hn::Sub(shifted, rounder);
  constexpr float kMostOfLn2 = 0x1.62ep-1F;  // Its multiples are exact.
  constexpr auto kRestOfLn2 = static_cast<float>(std::numbers::ln2 - kMostOfLn2);
  const Vec rest = hn::NegMulAdd(n, splat(kRestOfLn2), hn::NegMulAdd(n, splat(kMostOfLn2), x));
  Vec series = splat(0.00831252165F);
  for (const float coefficient : {0.0418901476F, 0.166671146F, 0.499992316F, 1.0F, 1.0F})
    series = hn::MulAdd(series, rest, splat(coefficient));
  const Vec power = hn::BitCast(kFloats, hn::ShiftLeft<23>(hn::BitCast(kWords, shifted)));
  return hn::IfThenZeroElse(hn::Lt(x, splat(-87)), hn::Mul(series, power));
}

HWY_INLINE Vec sigmoid(Vec x) {
  return hn::Div(splat(1), hn::Add(splat(1), exponential(hn::Min(hn::Neg(x), splat(80)))));
}

HWY_INLINE Vec hyperbolic_tangent(Vec x) {
  return hn::MulSub(splat(2), sigmoid(hn::Add(x, x)), splat(1));
}

// The gradient before a tanh whose result was y.
HWY_INLINE Vec through_tanh(Vec gradient, Vec y) {
  return hn::Mul(gradient, hn::NegMulAdd(y, y, splat(1)));
}

// Loads and stores a whole vector at some column of a row.
struct Whole {
  size_t column;

  HWY_INLINE Vec load(const float* row) const { return hn::LoadU(kFloats, row + column); }
  HWY_INLINE void store(Vec x, float* row) const { hn::StoreU(x, kFloats, row + column); }
  HWY_INLINE Vec pad(Vec x, float /*filler*/) const { return x; }
};

// Loads and stores a row's last few elements. Lanes past the end load as zero.
struct Tail {
  size_t column;
  size_t count;

  HWY_INLINE Vec load(const float* row) const { return hn::LoadN(kFloats, row + column, count); }
  HWY_INLINE void store(Vec x, float* row) const { hn::StoreN(x, kFloats, row + column, count); }
  HWY_INLINE Vec pad(Vec x, float filler) const {
    return hn::IfThenElse(hn::FirstN(kFloats, count), x, splat(filler));
  }
};

// Calls `body(at)` along a row, `at` being a Whole or the Tail.
template <class Body>
HWY_INLINE void sweep(size_t width, const Body& body) {
  size_t column = 0;
  for (; column + kLanes <= width; column += kLanes) body(Whole{column});
  if (column < width) body(Tail{column, width - column});
}

template <class At>
HWY_INLINE void add_to(At at, Vec x, float* row) {
  at.store(hn::Add(at.load(row), x), row);
}

// Turns a row of scores into probabilities.
HWY_INLINE void softmax_in_place(float* row, size_t width) {
  Vec top = splat(kVeryLow);
  sweep(width, [&](auto at) HWY_ATTR { top = hn::Max(top, at.pad(at.load(row), kVeryLow)); });
  const Vec shift = splat(max_of(top));
  Vec total = zeros();
  sweep(width, [&](auto at) HWY_ATTR {
    const Vec weight = at.pad(exponential(hn::Sub(at.load(row), shift)), 0);
    total = hn::Add(total, weight);
    at.store(weight, row);
  });
  const Vec inverse = splat(1 / sum_of(total));
  sweep(width, [&](auto at) HWY_ATTR { at.store(hn::Mul(at.load(row), inverse), row); });
}

// One row of a DropoutMask.
class RowDropout {
 public:
  HWY_INLINE RowDropout(const DropoutMask& mask, size_t row)
      : seeds_(hn::Add(hn::Set(kWords, mask.active() ? mask.row_seed(row) : 0),
                       hn::Mul(hn::Iota(kWords, 0), hn::Set(kWords, DropoutMask::kColumnStep)))),
        threshold_(mask.threshold),
        scale_(mask.scale),
        active_(mask.active()) {}

  HWY_INLINE Vec operator()(Vec x, size_t column) const {
    if (!active_) return x;
    const uint32_t step = static_cast<uint32_t>(column) * DropoutMask::kColumnStep;
    auto h = hn::Add(seeds_, hn::Set(kWords, step));
    h = hn::Mul(hn::Xor(h, hn::ShiftRight<16>(h)), hn::Set(kWords, DropoutMask::kFirstMultiplier));
    h = hn::Mul(hn::Xor(h, hn::ShiftRight<15>(h)), hn::Set(kWords, DropoutMask::kSecondMultiplier));
    h = hn::Xor(h, hn::ShiftRight<16>(h));
    const auto dropped = hn::RebindMask(kFloats, hn::Lt(h, hn::Set(kWords, threshold_)));
    return hn::IfThenZeroElse(dropped, hn::Mul(x, splat(scale_)));
  }

 private:
  hn::Vec<decltype(kWords)> seeds_;
  uint32_t threshold_;
  float scale_;
  bool active_;
};

}  // namespace xtrain::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
