#include "xtrain/kernels/panel_product.h"

#include <hwy/aligned_allocator.h>

#include <algorithm>
#include <optional>

#include "xtrain/kernels/amx.h"

#define XTRAIN_NARROW_PRODUCTS
#include "xtrain/kernels/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "xtrain/kernels/panel_product.cpp"
#include <hwy/foreach_target.h>

#include "xtrain/kernels/panels-inl.h"

HWY_BEFORE_NAMESPACE();
namespace xtrain::kernels::HWY_NAMESPACE {

// A block of the left factor stays in the second-level cache while the panels pass by.
constexpr size_t kBlockRows = 192;
constexpr size_t kBlockWords = 256;
// The first kFetchingTiles tiles of a strip each prefetch a slice of the next strip's panel. This
// pays on Intel's AVX-512 CPUs, which otherwise wait for every new panel.
constexpr bool kFetchesAhead = HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_AVX3_DL;
constexpr size_t kFetchingTiles = 16;

float* scratch(size_t floats) {
  thread_local hwy::AlignedVector<float> buffer;
  if (buffer.size() < floats) buffer.resize(floats);
  return buffer.data();
}

bool uses_amx() { return kPanelWidth % AmxProduct::kTileSide == 0 && chosen_amx() != Amx::off; }

bool has_fast_bfloat16() { return HWY_NATIVE_DOT_BF16 || uses_amx(); }

// Sums of integers are exact, so a few rows of them may go the usual way, which is faster for
// those.
template <class Words>
bool is_for_amx(size_t rows) {
  const bool pays = kIsInt8<Words> && rows >= AmxProduct::kTileSide;
  return (pays || std::is_same_v<Words, Bfloat16Words>) && uses_amx();
}

// Some rows of the left factor times one panel, over some of their words.
struct Strip {
  const float* left;
  size_t row_step;
  size_t word_step;
  // With int16, each row's scale. With int8, two for each: an element is ranges[0] * byte +
  // ranges[1].
  const float* ranges;
  const float* column_scales;
  const float* panel;
  const float* next_panel;
  size_t words;
  size_t width;
  ConstRows addend;
  Rows out;
};

// Writes out one vector of a tile.
template <class Words, class At>
HWY_INLINE void finish_sums(const Strip& strip, size_t row, At at, Vec sum) {
  if constexpr (kIsInt8<Words>) {
    const float* range = strip.ranges + (2 * row);
    sum = hn::MulAdd(hn::ConvertTo(kFloats, bits_as<int32_t>(sum)),
                     hn::Mul(at.load(strip.column_scales), splat(range[0])),
                     hn::Mul(at.load(strip.column_scales + kPanelWidth), splat(range[1])));
  } else if constexpr (kIsInt16<Words>) {
    sum = hn::Mul(hn::ConvertTo(kFloats, bits_as<int32_t>(sum)), at.load(strip.column_scales));
    sum = hn::Mul(sum, splat(strip.ranges[row]));
  }
  if (strip.addend.data != nullptr) sum = hn::Add(at.load(strip.addend[row]), sum);
  at.store(sum, strip.out[row]);
}

template <class Words>
void finish_rows(const Strip& strip, size_t first_row, size_t rows, ConstRows sums) {
  for (size_t row = 0; row < rows; ++row) {
    sweep(strip.width, [&](auto at) HWY_ATTR {
      finish_sums<Words>(strip, first_row + row, at, at.load(sums[row]));
    });
  }
}

// Adds the products of the next Int8Words::kWordsInShortSum words.
template <size_t kRows>
HWY_INLINE void add_in_shorts(const float* left, size_t row_step, const float* panel,
                              Vec (&sums)[kRows][kTileVectors]) {
  constexpr size_t kCount = Int8Words::kWordsInShortSum;
  Vec right[kCount][kTileVectors];
  HWY_UNROLL(4)
  for (size_t k = 0; k < kCount; ++k) {
    HWY_UNROLL(4)
    for (size_t i = 0; i < kTileVectors; ++i)
      right[k][i] = hn::LoadU(kFloats, panel + (k * kPanelWidth) + (i * kLanes));
  }
  HWY_UNROLL(6)
  for (size_t row = 0; row < kRows; ++row) {
    Shorts shorts[kTileVectors];
    HWY_UNROLL(4)
    for (size_t k = 0; k < kCount; ++k) {
      const Vec input = splat(left[(row * row_step) + k]);
      HWY_UNROLL(4)
      for (size_t i = 0; i < kTileVectors; ++i) {
        const Shorts own = Int8Words::short_sums(input, right[k][i]);
        shorts[i] = k == 0 ? own : hn::Add(shorts[i], own);
      }
    }
    HWY_UNROLL(4)
    for (size_t i = 0; i < kTileVectors; ++i)
      sums[row][i] = Int8Words::add_short_sums(sums[row][i], shorts[i]);
  }
}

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
  size_t k = strip.words;
  if constexpr (constexpr size_t kCount = Int8Words::kWordsInShortSum;
                kIsInt8<Words> && kCount > 1) {
    for (; k >= kCount; k -= kCount, panel += kCount * kPanelWidth, left += kCount)
      add_in_shorts(left, strip.row_step, panel, sums);
  }
  for (; k > 0; --k, panel += kPanelRow<Words>, left += strip.word_step) {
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
  if (!kIsNarrow<Words> && strip.width == kPanelWidth) {
    const Strip own = strip;  // Which no store can change.
    HWY_UNROLL(6)
    for (size_t row = 0; row < kRows; ++row) {
      HWY_UNROLL(4)
      for (size_t i = 0; i < kTileVectors; ++i)
        finish_sums<Words>(own, first_row + row, Whole{i * kLanes}, sums[row][i]);
    }
    return;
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
  finish_rows<Words>(strip, first_row, kRows, {tile[0], kPanelWidth});
}

// Takes tiles of kRows rows while there are so many, then smaller ones. A tile of under four rows
// waits for its own sums, so it takes some rows from the one before.
template <class Words, size_t kRows = kTileRows>
void multiply_strip(const Strip& strip, size_t rows, size_t row = 0) {
  const auto leaves_a_sliver = [&] {
    return kRows > 4 && rows - row > kRows && rows - row < kRows + 4;
  };
  for (; row + kRows <= rows && !leaves_a_sliver(); row += kRows)
    multiply_tile<Words, kRows>(strip, row);
  if constexpr (kRows > 1) multiply_strip<Words, kRows - 1>(strip, rows, row);
}

// One row times one panel has too few sums to keep the multipliers busy, so it takes kAbreast whole
// panels, which are `apart` floats from each other. Each sum has the order that it has in a tile.
constexpr size_t kAbreast = 8 / kTileVectors;

HWY_NOINLINE void multiply_row(const Strip& strip, size_t apart) {
  constexpr size_t kCount = kAbreast * kTileVectors;
  Vec sums[kCount];
  HWY_UNROLL(8)
  for (Vec& sum : sums) sum = zeros();
  for (size_t k = 0; k < strip.words; ++k) {
    const Vec input = splat(strip.left[k * strip.word_step]);
    const float* panels = strip.panel + (k * kPanelWidth);
    HWY_UNROLL(8)
    for (size_t i = 0; i < kCount; ++i) {
      const float* right = panels + (i / kTileVectors * apart) + (i % kTileVectors * kLanes);
      sums[i] = Float32Words::add_products(sums[i], input, hn::LoadU(kFloats, right));
    }
  }
  HWY_UNROLL(8)
  for (size_t i = 0; i < kCount; ++i)
    finish_sums<Float32Words>(strip, 0, Whole{i * kLanes}, sums[i]);
}

HWY_FLATTEN void quantize_row(const float* row, size_t depth, float* words, float* range) {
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
  const Rows block{scratch(size + (2 * rows) + kLanes), stride};
  float* ranges = block.data + size;
  if (transposed) {
    if constexpr (kIsInt16<Words>) {
      int16_down(x, depth, rows, first, words, block, ranges);
    } else {
      words_down<Words>(x, depth, rows, first, words, block);
    }
    return {
        .left = block.data, .row_step = 1, .word_step = stride, .ranges = ranges, .words = words};
  }
  for (size_t row = 0; row < rows; ++row) {
    if constexpr (kIsInt8<Words>) {
      quantize_row(x[row], depth, block[row], ranges + (2 * row));
    } else if constexpr (kIsInt16<Words>) {
      ranges[row] = int16_along(x[row], depth, first, words, block[row]);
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
      std::optional<AmxProduct> amx;
      if (is_for_amx<Words>(count)) {
        const ConstRows left{strip.left, transposed ? strip.word_step : strip.row_step};
        amx.emplace(AmxProduct::Left{left, transposed, count, strip.words, kIsInt8<Words>},
                    chosen_amx());
      }
      for (size_t panel = first; panel < last; ++panel) {
        const size_t column = panel * kPanelWidth;
        strip.panel = panel_at<Words>(panels, panel)[word];
        strip.column_scales = panel_at<Words>(panels, panel)[words];
        strip.next_panel = panel + 1 < last ? panel_at<Words>(panels, panel + 1)[word]
                                            : panel_at<Words>(panels, first)[end % words];
        strip.width = std::min(kPanelWidth, panels.width - column);
        strip.out = out.from(row, column);
        strip.addend = addend.data != nullptr ? addend.from(row, column) : addend;
        if (cut > 0) strip.addend = {strip.out.data, out.stride};
        if (std::is_same_v<Words, Float32Words> && count == 1 && panel + kAbreast <= last &&
            column + (kAbreast * kPanelWidth) <= panels.width) {
          multiply_row(strip, size_of_panel<Words>(panels.depth));
          panel += kAbreast - 1;
        } else if (amx) {
          finish_rows<Words>(strip, 0, count, amx->times(strip.panel, kPanelWidth));
        } else {
          multiply_strip<Words>(strip, count);
        }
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
HWY_EXPORT(multiply_either);

bool has_fast_bfloat16() { return HWY_DYNAMIC_DISPATCH(has_fast_bfloat16)(); }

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
