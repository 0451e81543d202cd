// The factors of a product as 32-bit words, each holding one float32, two bfloat16 or int16, or
// four int8 that one instruction multiplies and sums. Highway includes this once per instruction
// set.
//
// A sum may take its terms in any order, so word w of a line of n words holds its elements w, w +
// n, and so on. Making words then needs no shuffle.
#if defined(XTRAIN_KERNELS_WORDS_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef XTRAIN_KERNELS_WORDS_INL_H_
#undef XTRAIN_KERNELS_WORDS_INL_H_
#else
#define XTRAIN_KERNELS_WORDS_INL_H_
#endif

#include <algorithm>

#include "xtrain/kernels/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace xtrain::kernels::HWY_NAMESPACE {

constexpr hn::ScalableTag<int32_t> kInts;
constexpr hn::ScalableTag<int16_t> kShorts;
using Shorts = hn::Vec<decltype(kShorts)>;
constexpr bool kHasDotProduct = HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3_DL;  // Of integers.

template <class To, class From>
HWY_INLINE auto bits_as(From x) {
  return hn::BitCast(hn::Repartition<To, decltype(kFloats)>(), x);
}

struct Float32Words {
  static constexpr size_t kElements = 1;

  template <class Load>
  static HWY_INLINE Vec make(const Load& element) {
    return element(0);
  }
  static HWY_INLINE Vec add_products(Vec sum, Vec left, Vec right) {
    return hn::MulAdd(left, right, sum);
  }
};

// A word of the right factor holds the bfloat16 of two neighbouring columns.
struct NarrowRightWords : Float32Words {
  static HWY_INLINE Vec even_columns(Vec word) {
    return bits_as<float>(hn::ShiftLeft<16>(bits_as<uint32_t>(word)));
  }
  static HWY_INLINE Vec odd_columns(Vec word) {
    return bits_as<float>(hn::And(bits_as<uint32_t>(word), hn::Set(kWords, 0xffff0000)));
  }
};

struct Bfloat16Words {
  static constexpr size_t kElements = 2;

  template <class Load>
  static HWY_INLINE Vec make(const Load& element) {
    const auto rounded = [](Vec x) HWY_ATTR {
      return hn::Add(bits_as<uint32_t>(x), hn::Set(kWords, 0x8000));
    };
    return bits_as<float>(hn::OrAnd(hn::ShiftRight<16>(rounded(element(0))), rounded(element(1)),
                                    hn::Set(kWords, 0xffff0000)));
  }
  static HWY_INLINE Vec add_products(Vec sum, Vec left, Vec right) {
    const auto a = bits_as<hwy::bfloat16_t>(left);
    const auto b = bits_as<hwy::bfloat16_t>(right);
#if HWY_NATIVE_DOT_BF16
    Vec unused = zeros();
    return hn::ReorderWidenMulAccumulate(kFloats, a, b, sum, unused);
#else
    return hn::Add(sum, hn::WidenMulPairwiseAdd(kFloats, a, b));
#endif
  }
};

// Each line of a factor is scaled to a Euclidean length just under 2^15. By the Cauchy-Schwarz
// inequality no sum can then overflow. A line of 1,024 elements keeps about 11 significant bits,
// where bfloat16 has 8.
struct Int16Words {
  static constexpr size_t kElements = 2;

  // What 1 stands for in a line with this sum of squares. A NaN stays one.
  static HWY_INLINE Vec scale(Vec squares) {
    return hn::Mul(hn::Sqrt(hn::Add(squares, splat(1e-30F))), splat(1.0F / 32'700));
  }
  template <class Load>
  static HWY_INLINE Vec make(const Load& element) {
    return bits_as<float>(hn::OrAnd(hn::ShiftLeft<16>(hn::NearestInt(element(1))),
                                    hn::NearestInt(element(0)), hn::Set(kInts, 0xffff)));
  }
  static HWY_INLINE Vec add_products(Vec sum, Vec left, Vec right) {
    const auto a = bits_as<int16_t>(left);
    const auto b = bits_as<int16_t>(right);
    if constexpr (kHasDotProduct) {
      auto unused = hn::Zero(kInts);
      return bits_as<float>(
          hn::ReorderWidenMulAccumulate(kInts, a, b, bits_as<int32_t>(sum), unused));
    } else {
      return bits_as<float>(hn::Add(bits_as<int32_t>(sum), hn::WidenMulPairwiseAdd(kInts, a, b)));
    }
  }
};

// The left factor is unsigned, and the sums are integers.
struct Int8Words {
  static constexpr size_t kElements = 4;
  // Without a dot-product instruction, pairs of products must fit 16 bits.
  static constexpr float kLeftLevels = kHasDotProduct ? 255 : 127;
  static constexpr float kRightLevels = 127;
  // Without it, the products of so many words are also summed in 16 bits, which saves most of the
  // multiplications that widen them. The right factor's scale is chosen so that they fit: the
  // magnitudes of the eight bytes that meet in a sum add up to 258 at most, after rounding.
  static constexpr size_t kWordsInShortSum = kHasDotProduct ? 1 : 4;
  static constexpr float kRightLevelsInShortSum = 254;

  template <class Load>
  static HWY_INLINE Vec make(const Load& element) {
    const auto byte = [&](size_t i) HWY_ATTR {
      return hn::And(hn::NearestInt(element(i)), hn::Set(kInts, 0xff));
    };
    return bits_as<float>(hn::Or(hn::Or(byte(0), hn::ShiftLeft<8>(byte(1))),
                                 hn::Or(hn::ShiftLeft<16>(byte(2)), hn::ShiftLeft<24>(byte(3)))));
  }
  static HWY_INLINE Vec add_products(Vec sum, Vec left, Vec right) {
    if constexpr (kHasDotProduct) {
      return bits_as<float>(hn::SumOfMulQuadAccumulate(
          kInts, bits_as<uint8_t>(left), bits_as<int8_t>(right), bits_as<int32_t>(sum)));
    } else {
      return add_short_sums(sum, short_sums(left, right));
    }
  }
  static HWY_INLINE Shorts short_sums(Vec left, Vec right) {
    return hn::SatWidenMulPairwiseAdd(kShorts, bits_as<uint8_t>(left), bits_as<int8_t>(right));
  }
  static HWY_INLINE Vec add_short_sums(Vec sum, Shorts shorts) {
    const auto widened = hn::WidenMulPairwiseAdd(kInts, shorts, hn::Set(kShorts, 1));
    return bits_as<float>(hn::Add(bits_as<int32_t>(sum), widened));
  }
};

template <class Words>
constexpr size_t count_words(size_t depth) {
  return (depth + Words::kElements - 1) / Words::kElements;
}

struct Unchanged {
  HWY_INLINE Vec operator()(Vec x, size_t /*column*/ = 0) const { return x; }
};

// The words [first, first + count) of a row of `depth` elements.
template <class Words, class Change = Unchanged>
HWY_INLINE void words_along(const float* row, size_t depth, size_t first, size_t count,
                            float* words, const Change& change = {}) {
  const size_t step = count_words<Words>(depth);
  if (depth % Words::kElements == 0 && count % kLanes == 0) {  // The usual case has no ragged end.
    for (size_t word = 0; word < count; word += kLanes) {
      const auto element = [&](size_t i) HWY_ATTR {
        return change(hn::LoadU(kFloats, row + (i * step) + first + word));
      };
      hn::StoreU(Words::make(element), kFloats, words + word);
    }
    return;
  }
  sweep(count, [&](auto at) HWY_ATTR {
    const auto element = [&](size_t i) HWY_ATTR {
      const size_t place = (i * step) + first + at.column;
      if (place + kLanes <= depth) return change(hn::LoadU(kFloats, row + place));
      const Tail rest{place, depth - std::min(depth, place)};
      return rest.pad(change(rest.load(row)), 0);
    };
    at.store(Words::make(element), words);
  });
}

// Like words_along(), down each of `width` columns: words[w][column].
template <class Words, class Change = Unchanged>
HWY_INLINE void words_down(ConstRows matrix, size_t depth, size_t width, size_t first, size_t count,
                           Rows words, const Change& change = {}) {
  constexpr size_t kRowsAhead = 8;  // The hardware does not prefetch strides this long.
  const size_t step = count_words<Words>(depth);
  for (size_t word = 0; word < count; ++word) {
    sweep(width, [&](auto at) HWY_ATTR {
      const auto element = [&](size_t i) HWY_ATTR {
        const size_t row = (i * step) + first + word;
        if (row + kRowsAhead < depth) __builtin_prefetch(matrix[row + kRowsAhead] + at.column);
        return row < depth ? change(at.load(matrix[row]), at.column) : zeros();
      };
      at.store(Words::make(element), words[word]);
    });
  }
}

// Like words_along(), for int16. Returns the scale of these words.
HWY_INLINE float int16_along(const float* row, size_t depth, size_t first, size_t count,
                             float* words) {
  const size_t second = count_words<Int16Words>(depth) + first;
  const size_t pairs = std::min(count, depth - second);
  Vec low = zeros();
  Vec high = zeros();
  sweep(pairs, [&](auto at) HWY_ATTR {
    low = hn::MulAdd(at.load(row + first), at.load(row + first), low);
    high = hn::MulAdd(at.load(row + second), at.load(row + second), high);
  });
  const float odd = pairs < count ? row[first + pairs] : 0;
  const Vec scale = Int16Words::scale(splat(sum_of(hn::Add(low, high)) + (odd * odd)));
  const Vec inverse = hn::Div(splat(1), scale);
  words_along<Int16Words>(row, depth, first, count, words,
                          [&](Vec x) HWY_ATTR { return hn::Mul(x, inverse); });
  return hn::GetLane(scale);
}

// Like words_down(), for int16, with the scale of each column's words.
HWY_INLINE void int16_down(ConstRows matrix, size_t depth, size_t width, size_t first, size_t count,
                           Rows words, float* scales) {
  constexpr size_t kBand = 8;  // Rows that are read side by side.
  std::fill_n(scales, width, 0.0F);
  for (const size_t begin : {first, count_words<Int16Words>(depth) + first}) {
    const size_t end = std::min(begin + count, depth);
    for (size_t top = begin; top < end; top += kBand) {
      sweep(width, [&](auto at) HWY_ATTR {
        Vec squares = zeros();
        for (size_t row = top; row < std::min(top + kBand, end); ++row) {
          __builtin_prefetch(matrix[row + kBand] + at.column);
          squares = hn::MulAdd(at.load(matrix[row]), at.load(matrix[row]), squares);
        }
        add_to(at, squares, scales);
      });
    }
  }
  const auto update_scales = [&](const auto& change) HWY_ATTR {
    sweep(width, [&](auto at) HWY_ATTR { at.store(change(at.load(scales)), scales); });
  };
  update_scales([](Vec x) HWY_ATTR { return hn::Div(splat(1), Int16Words::scale(x)); });
  words_down<Int16Words>(matrix, depth, width, first, count, words,
                         [&](Vec x, size_t column)
                             HWY_ATTR { return hn::Mul(x, Whole{column}.load(scales)); });
  update_scales([](Vec x) HWY_ATTR { return hn::Div(splat(1), x); });
}

}  // namespace xtrain::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
