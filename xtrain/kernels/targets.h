#pragma once

// Include before any Highway header. On x86 this leaves AVX-512, AVX2 and the SSE2 baseline: the
// other levels add nothing to float32 loops but compile time. Vectors of unknown size cannot be
// members of a class.
#ifdef XTRAIN_NARROW_PRODUCTS  // These two levels have instructions for int8 and bfloat16.
#define XTRAIN_UNUSED_LEVELS 0
#else
#define XTRAIN_UNUSED_LEVELS (HWY_AVX3_DL | HWY_AVX3_ZEN4)
#endif

#define HWY_DISABLED_TARGETS \
  (HWY_SSSE3 | HWY_SSE4 | HWY_AVX3_SPR | HWY_AVX10_2 | HWY_ALL_SVE | HWY_RVV | XTRAIN_UNUSED_LEVELS)
