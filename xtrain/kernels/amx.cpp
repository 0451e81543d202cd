#include "xtrain/kernels/amx.h"

#include <cpuid.h>
#include <hwy/aligned_allocator.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdlib>
#include <string_view>

#include "xtrain/base/error.h"
#include "xtrain/kernels/panel_product.h"

namespace xtrain::kernels {
namespace {

constexpr size_t kSide = AmxProduct::kTileSide;

size_t round_up(size_t count, size_t step) { return (count + step - 1) / step * step; }

// A unit holds a square of four tiles of sums: two of the left factor, one above the other, times
// two of the right one. The second of those is `beside` words after the first, which may be 0.
template <bool kInt8>
struct HardwareUnit {
  static void clear() {
    asm volatile("tilezero %%tmm0; tilezero %%tmm1; tilezero %%tmm2; tilezero %%tmm3" ::);
  }

  static void add_products(ConstRows left, ConstRows right, size_t beside) {
    asm volatile(
        "tileloadd (%0,%2), %%tmm4; tileloadd (%3,%5), %%tmm6;"
        "tileloadd (%4,%5), %%tmm7; tileloadd (%1,%2), %%tmm5" ::"r"(left[0]),
        "r"(left[kSide]), "r"(left.stride * sizeof(float)), "r"(right[0]), "r"(right[0] + beside),
        "r"(right.stride * sizeof(float))
        : "memory");
    // NOLINTNEXTLINE(bugprone-branch-clone): the check does not read assembly.
    if constexpr (kInt8) {
      asm volatile(
          "tdpbusd %%tmm6, %%tmm4, %%tmm0; tdpbusd %%tmm7, %%tmm4, %%tmm1;"
          "tdpbusd %%tmm6, %%tmm5, %%tmm2; tdpbusd %%tmm7, %%tmm5, %%tmm3" ::);
    } else {
      asm volatile(
          "tdpbf16ps %%tmm6, %%tmm4, %%tmm0; tdpbf16ps %%tmm7, %%tmm4, %%tmm1;"
          "tdpbf16ps %%tmm6, %%tmm5, %%tmm2; tdpbf16ps %%tmm7, %%tmm5, %%tmm3" ::);
    }
  }

  static void store(Rows sums, size_t beside) {
    asm volatile(
        "tilestored %%tmm0, (%0,%4); tilestored %%tmm1, (%1,%4);"
        "tilestored %%tmm2, (%2,%4); tilestored %%tmm3, (%3,%4)" ::"r"(sums[0]),
        "r"(sums[0] + beside), "r"(sums[kSide]), "r"(sums[kSide] + beside),
        "r"(sums.stride * sizeof(float))
        : "memory");
  }
};

class EmulatedUnit {
 public:
  explicit EmulatedUnit(bool is_int8) : is_int8_(is_int8) {}

  void clear() { sums_ = {}; }

  void add_products(ConstRows left, ConstRows right, size_t beside) {
    for_each_sum(beside, [&](float& sum, size_t row, size_t column) {
      for (size_t k = 0; k < kSide; ++k) sum = with_product(sum, left[row][k], right[k][column]);
    });
  }

  void store(Rows sums, size_t beside) {
    for_each_sum(beside, [&](float sum, size_t row, size_t column) { sums[row][column] = sum; });
  }

 private:
  template <class Use>
  void for_each_sum(size_t beside, const Use& use) {
    for (size_t row = 0; row < 2 * kSide; ++row) {
      for (size_t i = 0; i < 2 * kSide; ++i)
        use(sums_[row][i], row, (i / kSide * beside) + (i % kSide));
    }
  }

  float with_product(float sum, float left, float right) const {
    if (is_int8_) {
      auto total = std::bit_cast<int32_t>(sum);
      for (size_t i = 0; i < 4; ++i) {
        total += std::bit_cast<std::array<uint8_t, 4>>(left)[i] *
                 std::bit_cast<std::array<int8_t, 4>>(right)[i];
      }
      return std::bit_cast<float>(total);
    }
    const auto half = [](float word, size_t i) {
      return std::bit_cast<float>(uint32_t{std::bit_cast<std::array<uint16_t, 2>>(word)[i]} << 16);
    };
    return sum + (half(left, 0) * half(right, 0)) + (half(left, 1) * half(right, 1));
  }

  bool is_int8_;
  std::array<std::array<float, 2 * kSide>, 2 * kSide> sums_{};
};

// Other libraries may use the unit too, so each product sets it up anew.
void configure_tiles() {
  struct alignas(64) Configuration {
    uint8_t palette = 1;
    std::array<uint8_t, 15> reserved{};
    std::array<uint16_t, 16> bytes_in_a_row{64, 64, 64, 64, 64, 64, 64, 64};
    std::array<uint8_t, 16> rows{16, 16, 16, 16, 16, 16, 16, 16};
  };
  static constexpr Configuration kEightWholeTiles;
  asm volatile("ldtilecfg %0" ::"m"(kEightWholeTiles));
}

bool may_use_unit() {
  constexpr unsigned kTilesOfBfloat16AndInt8 = (1U << 22) | (1U << 24) | (1U << 25);
  constexpr int kRequestPermission = 0x1023;  // ARCH_REQ_XCOMP_PERM
  constexpr int kTileData = 18;
  unsigned unused = 0;
  unsigned features = 0;
  return __get_cpuid_count(7, 0, &unused, &unused, &unused, &features) != 0 &&
         (features & kTilesOfBfloat16AndInt8) == kTilesOfBfloat16AndInt8 &&
         syscall(SYS_arch_prctl, kRequestPermission, kTileData) == 0;
}

// The words hold small whole numbers in bfloat16, so that no sum is rounded.
bool unit_equals_emulation(bool is_int8) {
  constexpr size_t kSize = 2 * kSide;
  std::array<float, 2 * kSize * kSize> words{};
  const auto number = [](size_t i) {
    return std::bit_cast<uint32_t>(static_cast<float>(i * i % 23) - 11);
  };
  for (size_t i = 0; i < words.size(); ++i)
    words[i] = std::bit_cast<float>(number(i) | (number(3 * i) >> 16));
  const auto sums_with = [&](Amx amx) {
    const AmxProduct product({{words.data(), kSize}, false, kSize, kSize, is_int8}, amx);
    std::array<float, kSize * kSize> sums{};
    std::copy_n(product.times(&words[kSize * kSize], kSize).data, sums.size(), sums.begin());
    return std::bit_cast<std::array<uint32_t, kSize * kSize>>(sums);
  };
  return sums_with(Amx::on) == sums_with(Amx::emulated);
}

Amx find_amx() {
  const char* variable = std::getenv("XTRAIN_AMX");
  const std::string_view wish = variable != nullptr ? variable : "";
  if (wish == "off") return Amx::off;
  if (!wish.empty()) throw InputError("XTRAIN_AMX can only be 'off', got '{}'", wish);
  const bool works = may_use_unit() && unit_equals_emulation(true) && unit_equals_emulation(false);
  return works ? Amx::on : Amx::off;
}

Amx& amx_choice() {
  static Amx choice = find_amx();
  return choice;
}

}  // namespace

Amx chosen_amx() { return amx_choice(); }

void choose_amx(Amx amx) { amx_choice() = amx; }

AmxProduct::AmxProduct(const Left& left, Amx amx)
    : amx_(amx), is_int8_(left.is_int8), rows_(round_up(left.rows, 2 * kSide)), depth_(left.depth) {
  // An odd number of cache lines keeps a tile's rows out of each other's cache sets.
  const size_t stride = round_up(depth_, kSide) | kSide;
  thread_local hwy::AlignedVector<float> buffer;
  buffer.resize(std::max(buffer.size(), rows_ * (stride + kWidestPanel)));
  left_ = {buffer.data(), stride};
  sums_ = left_[rows_];
  if (left.transposed) transpose(left.words, depth_, left.rows, left_);
  for (size_t row = 0; row < rows_; ++row) {
    const size_t filled = row < left.rows ? depth_ : 0;
    if (!left.transposed && filled > 0) std::copy_n(left.words[row], filled, left_[row]);
    std::fill(left_[row] + filled, left_[row + 1], 0.0F);
  }
  if (amx_ == Amx::on) configure_tiles();
}

AmxProduct::~AmxProduct() {
  if (amx_ == Amx::on) asm volatile("tilerelease" ::);
}

template <class Unit>
void AmxProduct::multiply(Unit unit, ConstRows panel) const {
  const size_t width = panel.stride;
  const size_t whole_depth = depth_ / kSide * kSide;
  // The panel's last rows are padded, since what follows them in memory is no part of it.
  alignas(64) std::array<float, kSide * kWidestPanel> last_rows{};
  std::copy(panel[whole_depth], panel[depth_], last_rows.begin());
  const ConstRows left{left_.data, left_.stride};
  for (size_t column = 0; column < width; column += 2 * kSide) {
    const size_t beside = column + kSide < width ? kSide : 0;
    for (size_t row = 0; row < rows_; row += 2 * kSide) {
      unit.clear();
      for (size_t k = 0; k < whole_depth; k += kSide)
        unit.add_products(left.from(row, k), panel.from(k, column), beside);
      if (whole_depth < depth_)
        unit.add_products(left.from(row, whole_depth), {&last_rows[column], width}, beside);
      unit.store(Rows{sums_, width}.from(row, column), beside);
    }
  }
}

ConstRows AmxProduct::times(const float* panel, size_t width) const {
  if (amx_ != Amx::on) {
    multiply(EmulatedUnit(is_int8_), {panel, width});
  } else if (is_int8_) {
    multiply(HardwareUnit<true>(), {panel, width});
  } else {
    multiply(HardwareUnit<false>(), {panel, width});
  }
  return {sums_, width};
}

}  // namespace xtrain::kernels
