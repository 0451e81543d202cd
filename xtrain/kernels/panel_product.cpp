#include "xtrain/kernels/panel_product.h"

#include <algorithm>

#include "xtrain/kernels/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "xtrain/kernels/panel_product.cpp"
#include <hwy/foreach_target.h>

#include "xtrain/kernels/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace xtrain::kernels::HWY_NAMESPACE {

constexpr size_t kPanelWidth = 2 * kLanes;
constexpr size_t kTileRows = 6;  // Twelve sums, two weights and an input fit in 16 registers.

size_t panel_width() { return kPanelWidth; }

void transpose_by_fours(ConstRows from, size_t rows, size_t columns, Rows to) {
  constexpr hn::FixedTag<float, 4> kFour;
  size_t row = 0;
  for (; row + 4 <= rows; row += 4) {
    size_t column = 0;
    for (; column + 4 <= columns; column += 4) {
      const auto load = [&](size_t i) HWY_ATTR { return hn::LoadU(kFour, from[row + i] + column); };
      const auto store = [&](auto x, size_t i)
                             HWY_ATTR { hn::StoreU(x, kFour, to[column + i] + row); };
      const auto low_even = hn::InterleaveLower(kFour, load(0), load(2));
      const auto low_odd = hn::InterleaveLower(kFour, load(1), load(3));
      const auto high_even = hn::InterleaveUpper(kFour, load(0), load(2));
      const auto high_odd = hn::InterleaveUpper(kFour, load(1), load(3));
      store(hn::InterleaveLower(kFour, low_even, low_odd), 0);
      store(hn::InterleaveUpper(kFour, low_even, low_odd), 1);
      store(hn::InterleaveLower(kFour, high_even, high_odd), 2);
      store(hn::InterleaveUpper(kFour, high_even, high_odd), 3);
    }
    for (; column < columns; ++column) {
      for (size_t i = row; i < row + 4; ++i) to[column][i] = from[i][column];
    }
  }
  for (; row < rows; ++row) {
    for (size_t column = 0; column < columns; ++column) to[column][row] = from[row][column];
  }
}

void pack_panels(ConstRows matrix, bool transposed, Panels panels, size_t first, size_t last) {
  for (size_t panel = first; panel < last; ++panel) {
    const size_t column = panel * kPanelWidth;
    const size_t count = std::min(kPanelWidth, panels.width - column);
    const Rows to{panels.data + (column * panels.depth), kPanelWidth};
    if (count < kPanelWidth) std::fill(to[0], to[panels.depth], 0.0F);
    if (transposed) {
      transpose_by_fours(matrix.from(column), count, panels.depth, to);
      continue;
    }
    for (size_t k = 0; k < panels.depth; ++k) {
      sweep(count, [&](auto at) HWY_ATTR { at.store(at.load(matrix[k] + column), to[k]); });
    }
  }
}

template <size_t kRows>
HWY_INLINE void multiply_tile(ConstRows x, const float* panel, size_t depth, size_t count,
                              ConstRows addend, Rows out) {
  Vec sums[kRows][2];
  HWY_UNROLL(6)
  for (size_t row = 0; row < kRows; ++row) sums[row][0] = sums[row][1] = zeros();
  HWY_UNROLL(2)
  for (size_t k = 0; k < depth; ++k, panel += kPanelWidth) {
    __builtin_prefetch(panel + (32 * kPanelWidth));
    const Vec left = hn::LoadU(kFloats, panel);
    const Vec right = hn::LoadU(kFloats, panel + kLanes);
    HWY_UNROLL(6)
    for (size_t row = 0; row < kRows; ++row) {
      const Vec input = splat(x[row][k]);
      sums[row][0] = hn::MulAdd(input, left, sums[row][0]);
      sums[row][1] = hn::MulAdd(input, right, sums[row][1]);
    }
  }
  HWY_ALIGN float tile[kRows][kPanelWidth];
  HWY_UNROLL(6)
  for (size_t row = 0; row < kRows; ++row) {
    hn::Store(sums[row][0], kFloats, tile[row]);
    hn::Store(sums[row][1], kFloats, tile[row] + kLanes);
  }
  for (size_t row = 0; row < kRows; ++row) {
    sweep(count, [&](auto at) HWY_ATTR {
      const Vec before = addend.data != nullptr ? at.load(addend[row]) : zeros();
      at.store(hn::Add(before, at.load(tile[row])), out[row]);
    });
  }
}

// Takes tiles of kRows rows while there are so many, then smaller ones.
template <size_t kRows>
void multiply_tiles(ConstRows x, size_t row, size_t rows, Panels panels, size_t column,
                    ConstRows addend, Rows out) {
  for (; row + kRows <= rows; row += kRows) {
    multiply_tile<kRows>(x.from(row), panels.data + (column * panels.depth), panels.depth,
                         std::min(kPanelWidth, panels.width - column),
                         addend.data != nullptr ? addend.from(row, column) : addend,
                         out.from(row, column));
  }
  if constexpr (kRows > 1) multiply_tiles<kRows - 1>(x, row, rows, panels, column, addend, out);
}

void multiply_panels(ConstRows x, size_t rows, Panels panels, size_t first, size_t last,
                     ConstRows addend, Rows out) {
  for (size_t panel = first; panel < last; ++panel) {
    multiply_tiles<kTileRows>(x, 0, rows, panels, panel * kPanelWidth, addend, out);
  }
}

}  // namespace xtrain::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace xtrain::kernels {

HWY_EXPORT(panel_width);
HWY_EXPORT(pack_panels);
HWY_EXPORT(multiply_panels);

size_t panel_width() { return HWY_DYNAMIC_DISPATCH(panel_width)(); }

void pack_panels(ConstRows matrix, bool transposed, Panels panels, size_t first, size_t last) {
  HWY_DYNAMIC_DISPATCH(pack_panels)(matrix, transposed, panels, first, last);
}

void multiply_panels(ConstRows x, size_t rows, Panels panels, size_t first, size_t last,
                     ConstRows addend, Rows out) {
  HWY_DYNAMIC_DISPATCH(multiply_panels)(x, rows, panels, first, last, addend, out);
}

}  // namespace xtrain::kernels
#endif
