// Lays out the right factor of a product as panels.

#include <hwy/aligned_allocator.h>

#include <algorithm>
#include <cstring>

#define XTRAIN_NARROW_PRODUCTS
#include "xtrain/kernels/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "xtrain/kernels/panel_packing.cpp"
#include <hwy/foreach_target.h>

#include "xtrain/kernels/panels-inl.h"

HWY_BEFORE_NAMESPACE();
namespace xtrain::kernels::HWY_NAMESPACE {

size_t panel_width() { return kPanelWidth; }
size_t panel_size(size_t depth, MatmulPrecision precision) {
  return with_words(precision, [&]<class Words>(Words) { return size_of_panel<Words>(depth); });
}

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

float* spare_panel(size_t depth) {
  thread_local hwy::AlignedVector<float> buffer;
  if (buffer.size() < depth * kPanelWidth) buffer.resize(depth * kPanelWidth);
  return buffer.data();
}

// The largest sum of the magnitudes that meet in 16 bits: those of the lower or upper half of some
// words.
template <class At>
Vec largest_short_sum(ConstRows matrix, size_t depth, At at) {
  const size_t words = count_words<Int8Words>(depth);
  Vec largest = zeros();
  for (const size_t half : {size_t{0}, 2 * words}) {
    for (size_t first = 0; first < words; first += Int8Words::kWordsInShortSum) {
      Vec sum = zeros();
      for (size_t w = first; w < std::min(words, first + Int8Words::kWordsInShortSum); ++w) {
        for (const size_t k : {half + w, half + words + w}) {
          if (k < depth) sum = hn::Add(sum, hn::Abs(at.load(matrix[k])));
        }
      }
      largest = hn::Max(largest, sum);
    }
  }
  return largest;
}

HWY_FLATTEN void pack_int8_panel(ConstRows matrix, size_t depth, size_t width, Rows to) {
  float* scales = to[count_words<Int8Words>(depth)];
  float* sums = scales + kPanelWidth;
  sweep(width, [&](auto at) HWY_ATTR {
    Vec largest = splat(1e-30F);
    for (size_t k = 0; k < depth; ++k) largest = hn::Max(largest, hn::Abs(at.load(matrix[k])));
    Vec scale = hn::Div(largest, splat(Int8Words::kRightLevels));
    if constexpr (Int8Words::kWordsInShortSum > 1) {
      scale = hn::Max(scale, hn::Div(largest_short_sum(matrix, depth, at),
                                     splat(Int8Words::kRightLevelsInShortSum)));
    }
    Vec sum = zeros();
    for (size_t k = 0; k < depth; ++k)
      sum = hn::Add(sum, hn::Round(hn::Div(at.load(matrix[k]), scale)));
    at.store(scale, scales);
    at.store(hn::Mul(sum, scale), sums);
  });
  words_down<Int8Words>(matrix, depth, width, 0, count_words<Int8Words>(depth), to,
                        [&](Vec x, size_t column)
                            HWY_ATTR { return hn::Div(x, Whole{column}.load(scales)); });
}

// The columns are copied first: the cache holds few lines that are a whole row apart.
void pack_int16_panel(ConstRows matrix, size_t depth, size_t width, Rows to) {
  const Rows columns{spare_panel(depth), kPanelWidth};
  words_down<Float32Words>(matrix, depth, width, 0, depth, columns);
  int16_down({columns.data, kPanelWidth}, depth, width, 0, count_words<Int16Words>(depth), to,
             to[count_words<Int16Words>(depth)]);
}

// One panel, from `width` columns of the matrix or `width` rows of its transpose.
template <class Words>
void pack_panel(ConstRows matrix, bool transposed, size_t depth, size_t width, Rows to) {
  const size_t words = count_words<Words>(depth);
  if (width < kPanelWidth) std::fill_n(to.data, size_of_panel<Words>(depth), 0.0F);
  if constexpr (kIsInt8<Words>) {
    if (!transposed) return pack_int8_panel(matrix, depth, width, to);
    float* columns = spare_panel(depth);
    transpose_by_fours(matrix, width, depth, {columns, kPanelWidth});
    pack_int8_panel({columns, kPanelWidth}, depth, width, to);
  } else if (kIsInt16<Words> && !transposed) {
    pack_int16_panel(matrix, depth, width, to);
  } else if constexpr (kIsInt16<Words>) {
    const Rows lines{spare_panel(words), words};
    for (size_t i = 0; i < width; ++i)
      to[words][i] = int16_along(matrix[i], depth, 0, words, lines[i]);
    transpose_by_fours({lines.data, words}, width, words, to);
  } else if (!transposed) {
    words_down<Words>(matrix, depth, width, 0, words, to);
  } else {
    // Transpose in pieces that fit the first-level cache.
    constexpr size_t kPiece = 64;
    HWY_ALIGN float piece[kPanelWidth * kPiece];
    for (size_t first = 0; first < words; first += kPiece) {
      const size_t count = std::min(kPiece, words - first);
      for (size_t i = 0; i < width; ++i)
        words_along<Words>(matrix[i], depth, first, count, piece + (i * kPiece));
      transpose_by_fours({piece, kPiece}, width, count, to.from(first));
    }
  }
}

void pack_panels(ConstRows matrix, bool transposed, Panels panels, size_t first, size_t last) {
  with_words(panels.precision, [&]<class Words>(Words) HWY_ATTR {
    for (size_t panel = first; panel < last; ++panel) {
      const size_t column = panel * kPanelWidth;
      pack_panel<Words>(transposed ? matrix.from(column) : matrix.from(0, column), transposed,
                        panels.depth, std::min(kPanelWidth, panels.width - column),
                        panel_at<Words>(panels, panel));
    }
  });
}

// Three rounds of interleaving transpose a square of eight numbers a side.
HWY_INLINE void transpose_eight(const uint16_t* from, size_t stride, uint16_t* to) {
  constexpr hn::FixedTag<uint16_t, 8> kEight;
  hn::Vec<decltype(kEight)> rows[8];
  hn::Vec<decltype(kEight)> mixed[8];
  HWY_UNROLL(8)
  for (size_t i = 0; i < 8; ++i) rows[i] = hn::LoadU(kEight, from + (i * stride));
  HWY_UNROLL(3)
  for (int round = 0; round < 3; ++round) {
    HWY_UNROLL(4)
    for (size_t i = 0; i < 4; ++i) {
      mixed[2 * i] = hn::InterleaveLower(kEight, rows[i], rows[i + 4]);
      mixed[(2 * i) + 1] = hn::InterleaveUpper(kEight, rows[i], rows[i + 4]);
    }
    HWY_UNROLL(8)
    for (size_t i = 0; i < 8; ++i) rows[i] = mixed[i];
  }
  HWY_UNROLL(8)
  for (size_t i = 0; i < 8; ++i) hn::StoreU(rows[i], kEight, to + (i * kPanelWidth));
}

// One panel, from `width` rows of a matrix's transpose.
void transpose_narrow_panel(const uint16_t* rows, size_t stride, size_t depth, size_t width,
                            uint16_t* to) {
  const size_t whole_depth = width % 8 == 0 ? depth / 8 * 8 : 0;
  for (size_t k = 0; k < whole_depth; k += 8) {
    for (size_t i = 0; i < width; i += 8)
      transpose_eight(rows + (i * stride) + k, stride, to + (k * kPanelWidth) + i);
  }
  for (size_t k = whole_depth; k < depth; ++k) {
    for (size_t i = 0; i < width; ++i) to[(k * kPanelWidth) + i] = rows[(i * stride) + k];
  }
}

void widen_row(const uint16_t* from, size_t count, float* to) {
  constexpr hn::Rebind<hwy::bfloat16_t, decltype(kFloats)> kHalves;
  const auto* numbers = reinterpret_cast<const hwy::bfloat16_t*>(from);
  size_t i = 0;
  for (; i + kLanes <= count; i += kLanes)
    hn::StoreU(hn::PromoteTo(kFloats, hn::LoadU(kHalves, numbers + i)), kFloats, to + i);
  for (; i < count; ++i) to[i] = hwy::F32FromBF16(numbers[i]);
}

// Packs through float32, a few columns at a time so that they stay in the cache.
void pack_widened_panels(const uint16_t* matrix, size_t stride, bool transposed, Panels panels,
                         size_t first, size_t last) {
  const size_t step = transposed ? 1 : 64 / kPanelWidth;
  thread_local hwy::AlignedVector<float> wide;
  wide.resize(step * kPanelWidth * panels.depth);
  for (size_t panel = first; panel < last; panel += step) {
    const size_t count = std::min(step, last - panel);
    const size_t column = panel * kPanelWidth;
    const size_t width = std::min(count * kPanelWidth, panels.width - column);
    const size_t length = transposed ? panels.depth : width;
    const uint16_t* from = matrix + (transposed ? column * stride : column);
    for (size_t line = 0; line < (transposed ? width : panels.depth); ++line) {
      __builtin_prefetch(from + ((line + 16) * stride));
      __builtin_prefetch(from + ((line + 16) * stride) + 32);
      widen_row(from + (line * stride), length, wide.data() + (line * length));
    }
    float* data = panels.data + (panel * HWY_NAMESPACE::panel_size(panels.depth, panels.precision));
    HWY_NAMESPACE::pack_panels({wide.data(), length}, transposed,
                               {data, panels.depth, width, panels.precision}, 0, count);
  }
}

void pack_narrow_panels(const uint16_t* matrix, size_t stride, bool transposed, Panels panels,
                        size_t first, size_t last) {
  if (panels.precision != MatmulPrecision::narrow_right)
    return pack_widened_panels(matrix, stride, transposed, panels, first, last);
  const auto numbers_of = [&](size_t panel) HWY_ATTR {
    return reinterpret_cast<uint16_t*>(panel_at<NarrowRightWords>(panels, panel).data);
  };
  const auto width_of = [&](size_t panel) {
    return std::min(kPanelWidth, panels.width - (panel * kPanelWidth));
  };
  if (first < last && width_of(last - 1) < kPanelWidth)
    std::fill_n(numbers_of(last - 1), panels.depth * kPanelWidth, 0);
  if (transposed) {
    for (size_t panel = first; panel < last; ++panel) {
      transpose_narrow_panel(matrix + (panel * kPanelWidth * stride), stride, panels.depth,
                             width_of(panel), numbers_of(panel));
    }
    return;
  }
  constexpr size_t kBand = 16;  // Rows that are read side by side, each from left to right.
  for (size_t top = 0; top < panels.depth; top += kBand) {
    for (size_t panel = first; panel < last; ++panel) {
      for (size_t k = top; k < std::min(top + kBand, panels.depth); ++k) {
        const uint16_t* from = matrix + (k * stride) + (panel * kPanelWidth);
        uint16_t* to = numbers_of(panel) + (k * kPanelWidth);
        if (width_of(panel) == kPanelWidth) {
          std::memcpy(to, from, kPanelWidth * sizeof(uint16_t));
        } else {
          std::copy_n(from, width_of(panel), to);
        }
      }
    }
  }
}

}  // namespace xtrain::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace xtrain::kernels {

HWY_EXPORT(panel_width);
HWY_EXPORT(panel_size);
HWY_EXPORT(transpose_by_fours);
HWY_EXPORT(pack_panels);
HWY_EXPORT(pack_narrow_panels);

size_t panel_width() { return HWY_DYNAMIC_DISPATCH(panel_width)(); }

size_t panel_size(size_t depth, MatmulPrecision precision) {
  return HWY_DYNAMIC_DISPATCH(panel_size)(depth, precision);
}

void transpose(ConstRows from, size_t rows, size_t columns, Rows to) {
  HWY_DYNAMIC_DISPATCH(transpose_by_fours)(from, rows, columns, to);
}

void pack_panels(ConstRows matrix, bool transposed, Panels panels, size_t first, size_t last) {
  HWY_DYNAMIC_DISPATCH(pack_panels)(matrix, transposed, panels, first, last);
}

void pack_narrow_panels(const uint16_t* matrix, size_t stride, bool transposed, Panels panels,
                        size_t first, size_t last) {
  HWY_DYNAMIC_DISPATCH(pack_narrow_panels)(matrix, stride, transposed, panels, first, last);
}

}  // namespace xtrain::kernels
#endif
