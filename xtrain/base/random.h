#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numbers>
#include <span>
#include <string_view>
#include <utility>

namespace xtrain {

// A random stream that is a function of its name: `Random(seed).fork("batches").fork(epoch)`.
// There is no global generator, so nothing needs saving and any draw can be found again.
// The generator is SplitMix64 (Steele, Lea and Flood, 2014).
class Random {
 public:
  constexpr explicit Random(uint64_t seed = 0) : state_(mix(seed + kGamma)) {}

  constexpr Random fork(uint64_t index) const { return Random(state_ ^ mix(index + kGamma)); }

  constexpr Random fork(std::string_view purpose) const {
    Random stream = fork(purpose.size());
    for (const char letter : purpose) stream = stream.fork(static_cast<unsigned char>(letter));
    return stream;
  }

  constexpr uint64_t next() { return mix(state_ += kGamma); }

  // In [0, 1).
  constexpr double uniform() { return static_cast<double>(next() >> 11) * 0x1p-53; }

  // Standard normal, by Box and Muller's method.
  double normal() {
    const double radius = std::sqrt(-2 * std::log(1 - uniform()));
    return radius * std::cos(2 * std::numbers::pi * uniform());
  }

  // In [0, bound). The bias of the remainder, at most bound / 2^64, is of no consequence.
  constexpr uint64_t below(uint64_t bound) { return next() % bound; }

  template <class T>
  void shuffle(std::span<T> items) {
    for (size_t i = items.size(); i > 1; --i) std::swap(items[i - 1], items[below(i)]);
  }

 private:
  static constexpr uint64_t kGamma = 0x9e3779b97f4a7c15;

  static constexpr uint64_t mix(uint64_t x) {
    x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9;
    x = (x ^ (x >> 27)) * 0x94d049bb133111eb;
    return x ^ (x >> 31);
  }

  uint64_t state_;
};

}  // namespace xtrain
