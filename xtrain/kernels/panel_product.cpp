#include "xtrain/kernels/panel_product.h"

#include <hwy/aligned_allocator.h>

#include <algorithm>
#include <cstring>
#include <type_traits>

#define XTRAIN_NARROW_PRODUCTS
#include "xtrain/kernels/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "xtrain/kernels/panel_product.cpp"
#include <hwy/foreach_target.h>

#include "xtrain/kernels/words-inl.h"

HWY_BEFORE_NAMESPACE();
namespace xtrain::kernels::HWY_NAMESPACE {

// The tile size is chosen so that its sums, a row of the panel and one input fill the 32 or 16
// registers.
constexpr size_t kTileVectors = kLanes >= 16 ? 4 : 2;
constexpr size_t kTileRows = 6;
constexpr size_t kPanelWidth = kTileVectors * kLanes;
// A block of the left factor stays in the second-level cache while the panels pass by.
constexpr size_t kBlockRows = 192;
constexpr size_t kBlockWords = 256;
// The first kFetchingTiles tiles of a strip each prefetch a slice of the next strip's panel. This
// pays on Intel's AVX-512 CPUs, which otherwise wait for every new panel.
constexpr bool kFetchesAhead = HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_AVX3_DL;
constexpr size_t kFetchingTiles = 16;

template <class Words>
constexpr bool kIsInt8 = std::is_same_v<Words, Int8Words>;

template <class Words>
constexpr bool kIsNarrow = std::is_same_v<Words, NarrowRightWords>;
// The floats that one row of a panel takes.
template <class Words>
constexpr size_t kPanelRow = kIsNarrow<Words> ? kPanelWidth / 2 : kPanelWidth;

template <class Call>
auto with_words(MatmulPrecision precision, const Call& call) {
  if (precision == MatmulPrecision::bfloat16) return call(Bfloat16Words());
  if (precision == MatmulPrecision::int8) return call(Int8Words());
  if (precision == MatmulPrecision::narrow_right) return call(NarrowRightWords());
  return call(Float32Words());
}

// An int8 panel ends in two more rows: each column's scale, and the sum of its scaled values.
template <class Words>
size_t size_of_panel(size_t depth) {
  return (count_words<Words>(depth) + (kIsInt8<Words> ? 2 : 0)) * kPanelRow<Words>;
}

template <class Words>
Rows panel_at(Panels panels, size_t panel) {
  return {panels.data + (panel * size_of_panel<Words>(panels.depth)), kPanelRow<Words>};
}

float* scratch(size_t floats) {
  thread_local hwy::AlignedVector<float> buffer;
  if (buffer.size() < floats) buffer.resize(floats);
  return buffer.data();
}

bool has_fast_bfloat16() { return HWY_NATIVE_DOT_BF16; }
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

void pack_int8_panel(ConstRows matrix, size_t depth, size_t width, Rows to) {
  float* scales = to[count_words<Int8Words>(depth)];
  float* sums = scales + kPanelWidth;
  sweep(width, [&](auto at) HWY_ATTR {
    Vec largest = splat(1e-30F);
    for (size_t k = 0; k < depth; ++k) largest = hn::Max(largest, hn::Abs(at.load(matrix[k])));
    const Vec scale = hn::Div(largest, splat(Int8Words::kRightLevels));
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

// One panel, from `width` columns of the matrix or `width` rows of its transpose.
template <class Words>
void pack_panel(ConstRows matrix, bool transposed, size_t depth, size_t width, Rows to) {
  const size_t words = count_words<Words>(depth);
  if (width < kPanelWidth) std::fill_n(to.data, size_of_panel<Words>(depth), 0.0F);
  if constexpr (kIsInt8<Words>) {
    if (!transposed) return pack_int8_panel(matrix, depth, width, to);
    float* columns = scratch(depth * kPanelWidth);
    transpose_by_fours(matrix, width, depth, {columns, kPanelWidth});
    pack_int8_panel({columns, kPanelWidth}, depth, width, to);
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

void pack_narrow_panels(const uint16_t* matrix, size_t stride, bool transposed, Panels panels,
                        size_t first, size_t last) {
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

// Some rows of the left factor times one panel, over some of their words.
struct Strip {
  const float* left;
  size_t row_step;
  size_t word_step;
  const float* ranges;  // For int8, two for each row: an element is ranges[0] * byte + ranges[1].
  const float* panel;
  const float* next_panel;
  size_t words;
  size_t width;
  ConstRows addend;
  Rows out;
};

template <class Words, size_t kRows>
HWY_NOINLINE void multiply_tile(const Strip& strip, size_t first_row) {
  Vec sums[kRows][kTileVectors];
  HWY_UNROLL(6)
  for (size_t row = 0; row < kRows; ++row) {
    HWY_UNROLL(4)
    for (size_t i = 0; i < kTileVectors; ++i) {
      sums[row][i] = zeros();
      if (i * kLanes < strip.width)
        __builtin_prefetch(strip.out[first_row + row] + (i * kLanes), 1);
    }
  }
  const float* left = strip.left + (first_row * strip.row_step);
  const float* panel = strip.panel;
  constexpr size_t kFetchStep = kPanelRow<Words> / kFetchingTiles;
  const float* ahead =
      strip.next_panel + ((first_row / kTileRows) % kFetchingTiles * strip.words * kFetchStep);
  for (size_t k = strip.words; k > 0; --k, panel += kPanelRow<Words>, left += strip.word_step) {
    if constexpr (kFetchesAhead) __builtin_prefetch(ahead, 0, 2);
    ahead += kFetchStep;
    Vec right[kTileVectors];
    HWY_UNROLL(4)
    for (size_t i = 0; i < kTileVectors; ++i) {
      if constexpr (kIsNarrow<Words>) {
        const Vec pairs = hn::LoadU(kFloats, panel + (i / 2 * kLanes));
        right[i] = i % 2 == 0 ? Words::even_columns(pairs) : Words::odd_columns(pairs);
      } else {
        right[i] = hn::LoadU(kFloats, panel + (i * kLanes));
      }
    }
    HWY_UNROLL(6)
    for (size_t row = 0; row < kRows; ++row) {
      const Vec input = splat(left[row * strip.row_step]);
      HWY_UNROLL(4)
      for (size_t i = 0; i < kTileVectors; ++i)
        sums[row][i] = Words::add_products(sums[row][i], input, right[i]);
    }
  }
  HWY_ALIGN float tile[kRows][kPanelWidth];
  HWY_UNROLL(6)
  for (size_t row = 0; row < kRows; ++row) {
    HWY_UNROLL(4)
    for (size_t i = 0; i < kTileVectors; i += kIsNarrow<Words> ? 2 : 1) {
      if constexpr (kIsNarrow<Words>) {
        hn::StoreInterleaved2(sums[row][i], sums[row][i + 1], kFloats, tile[row] + (i * kLanes));
      } else {
        hn::Store(sums[row][i], kFloats, tile[row] + (i * kLanes));
      }
    }
  }
  for (size_t row = first_row; row < first_row + kRows; ++row) {
    const float* addend = strip.addend.data != nullptr ? strip.addend[row] : nullptr;
    float* out = strip.out[row];
    sweep(strip.width, [&](auto at) HWY_ATTR {
      Vec sum = at.load(tile[row - first_row]);
      if constexpr (kIsInt8<Words>) {
        sum = hn::MulAdd(hn::ConvertTo(kFloats, bits_as<int32_t>(sum)),
                         hn::Mul(at.load(panel), splat(strip.ranges[2 * row])),
                         hn::Mul(at.load(panel + kPanelWidth), splat(strip.ranges[(2 * row) + 1])));
      }
      at.store(addend != nullptr ? hn::Add(at.load(addend), sum) : sum, out);
    });
  }
}

// Takes tiles of kRows rows while there are so many, then a smaller one.
template <class Words, size_t kRows = kTileRows>
void multiply_strip(const Strip& strip, size_t rows, size_t row = 0) {
  for (; row + kRows <= rows; row += kRows) multiply_tile<Words, kRows>(strip, row);
  if constexpr (kRows > 1) multiply_strip<Words, kRows - 1>(strip, rows, row);
}

void quantize_row(const float* row, size_t depth, float* words, float* range) {
  Vec low = splat(row[0]);
  Vec high = low;
  sweep(depth, [&](auto at) HWY_ATTR {
    low = hn::Min(low, at.pad(at.load(row), row[0]));
    high = hn::Max(high, at.pad(at.load(row), row[0]));
  });
  range[1] = hn::ReduceMin(kFloats, low);
  range[0] = std::max(max_of(high) - range[1], 1e-30F) / Int8Words::kLeftLevels;
  const Vec least = splat(range[1]);
  const Vec inverse = splat(1 / range[0]);
  words_along<Int8Words>(row, depth, 0, count_words<Int8Words>(depth), words,
                         [&](Vec x) HWY_ATTR { return hn::Mul(hn::Sub(x, least), inverse); });
}

// Begins a strip with the words [first, first + words) of some rows of x, or of its transpose.
template <class Words>
Strip left_block(ConstRows x, bool transposed, size_t rows, size_t depth, size_t first,
                 size_t words) {
  if (Words::kElements == 1 && !transposed) {
    return {.left = x.data + first, .row_step = x.stride, .word_step = 1, .words = words};
  }
  constexpr size_t kSkew = 16;  // Keeps lines out of each other's cache sets.
  const size_t stride = ((transposed ? rows : words) + (2 * kSkew) - 1) / kSkew * kSkew;
  const size_t size = stride * (transposed ? words : rows);
  const Rows block{scratch(size + (2 * rows)), stride};
  if (transposed) {
    words_down<Words>(x, depth, rows, first, words, block);
    return {.left = block.data, .row_step = 1, .word_step = stride, .words = words};
  }
  float* ranges = block.data + size;
  for (size_t row = 0; row < rows; ++row) {
    if constexpr (kIsInt8<Words>) {
      quantize_row(x[row], depth, block[row], ranges + (2 * row));
    } else {
      words_along<Words>(x[row], depth, first, words, block[row]);
    }
  }
  return {.left = block.data, .row_step = stride, .word_step = 1, .ranges = ranges, .words = words};
}

template <class Words>
void multiply_blocks(ConstRows x, bool transposed, size_t rows, Panels panels, size_t first,
                     size_t last, ConstRows addend, Rows out) {
  const size_t words = count_words<Words>(panels.depth);
  const size_t cuts = kIsInt8<Words> ? 1 : (words + kBlockWords - 1) / kBlockWords;
  for (size_t row = 0; row < rows; row += kBlockRows) {
    const size_t count = std::min(kBlockRows, rows - row);
    for (size_t cut = 0; cut < cuts; ++cut) {
      const size_t word = words * cut / cuts;
      const size_t end = words * (cut + 1) / cuts;
      Strip strip = left_block<Words>(transposed ? x.from(0, row) : x.from(row), transposed, count,
                                      panels.depth, word, end - word);
      for (size_t panel = first; panel < last; ++panel) {
        const size_t column = panel * kPanelWidth;
        strip.panel = panel_at<Words>(panels, panel)[word];
        strip.next_panel = panel + 1 < last ? panel_at<Words>(panels, panel + 1)[word]
                                            : panel_at<Words>(panels, first)[end % words];
        strip.width = std::min(kPanelWidth, panels.width - column);
        strip.out = out.from(row, column);
        strip.addend = addend.data != nullptr ? addend.from(row, column) : addend;
        if (cut > 0) strip.addend = {strip.out.data, out.stride};
        multiply_strip<Words>(strip, count);
      }
    }
  }
}

void multiply_either(ConstRows x, bool transposed, size_t rows, Panels panels, size_t first,
                     size_t last, ConstRows addend, Rows out) {
  with_words(panels.precision, [&]<class Words>(Words) HWY_ATTR {
    multiply_blocks<Words>(x, transposed, rows, panels, first, last, addend, out);
  });
}

}  // namespace xtrain::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace xtrain::kernels {

HWY_EXPORT(has_fast_bfloat16);
HWY_EXPORT(panel_width);
HWY_EXPORT(panel_size);
HWY_EXPORT(transpose_by_fours);
HWY_EXPORT(pack_panels);
HWY_EXPORT(pack_narrow_panels);
HWY_EXPORT(multiply_either);

bool has_fast_bfloat16() { return HWY_DYNAMIC_DISPATCH(has_fast_bfloat16)(); }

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

void multiply_panels(ConstRows x, size_t rows, Panels panels, size_t first, size_t last,
                     ConstRows addend, Rows out) {
  HWY_DYNAMIC_DISPATCH(multiply_either)(x, false, rows, panels, first, last, addend, out);
}

void multiply_transpose_by_panels(ConstRows x, size_t rows, Panels panels, size_t first,
                                  size_t last, ConstRows addend, Rows out) {
  HWY_DYNAMIC_DISPATCH(multiply_either)(x, true, rows, panels, first, last, addend, out);
}

}  // namespace xtrain::kernels
#endif
