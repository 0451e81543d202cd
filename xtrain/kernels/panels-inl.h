// How a panel is laid out, for those who pack it and those who multiply by it. Highway includes
// this once per instruction set.
#if defined(XTRAIN_KERNELS_PANELS_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef XTRAIN_KERNELS_PANELS_INL_H_
#undef XTRAIN_KERNELS_PANELS_INL_H_
#else
#define XTRAIN_KERNELS_PANELS_INL_H_
#endif

#include <type_traits>

#include "xtrain/kernels/panel_product.h"
#include "xtrain/kernels/words-inl.h"

HWY_BEFORE_NAMESPACE();
namespace xtrain::kernels::HWY_NAMESPACE {

// The tile size is chosen so that its sums, a row of the panel and one input fill the 32 or 16
// registers.
constexpr size_t kTileVectors = kLanes >= 16 ? 4 : 2;
constexpr size_t kTileRows = 6;
constexpr size_t kPanelWidth = kTileVectors * kLanes;

template <class Words>
constexpr bool kIsInt8 = std::is_same_v<Words, Int8Words>;
template <class Words>
constexpr bool kIsInt16 = std::is_same_v<Words, Int16Words>;
template <class Words>
constexpr bool kIsNarrow = std::is_same_v<Words, NarrowRightWords>;
// The floats that one row of a panel takes.
template <class Words>
constexpr size_t kPanelRow = kIsNarrow<Words> ? kPanelWidth / 2 : kPanelWidth;

template <class Call>
auto with_words(MatmulPrecision precision, const Call& call) {
  if (precision == MatmulPrecision::bfloat16) return call(Bfloat16Words());
  if (precision == MatmulPrecision::int16) return call(Int16Words());
  if (precision == MatmulPrecision::int8) return call(Int8Words());
  if (precision == MatmulPrecision::narrow_right) return call(NarrowRightWords());
  return call(Float32Words());
}

// A panel of integers ends in a row of each column's scale. With int8, a row follows with the sum
// of its scaled values.
template <class Words>
size_t size_of_panel(size_t depth) {
  return (count_words<Words>(depth) + kIsInt16<Words> + (2 * kIsInt8<Words>)) * kPanelRow<Words>;
}

template <class Words>
Rows panel_at(Panels panels, size_t panel) {
  return {panels.data + (panel * size_of_panel<Words>(panels.depth)), kPanelRow<Words>};
}

}  // namespace xtrain::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
