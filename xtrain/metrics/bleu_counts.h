#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace xtrain {

// The sufficient statistics of BLEU (Papineni et al., 2002) for a corpus.
class BleuCounts {
 public:
  enum class Smoothing : uint8_t {
    none,
    // The k-th order without a match counts 1 / 2^k matches (Chen and Cherry, 2014, method 3).
    exponential,
  };

  // `added` goes to both counts of every order above the first (Lin and Och, 2004).
  BleuCounts(size_t max_order, Smoothing smoothing, double added = 0)
      : smoothing_(smoothing), added_(added), matches_(max_order), totals_(max_order) {}

  // Words are separated by white space. There must be a reference.
  void add(std::string_view hypothesis, std::span<const std::string> references);

  // Both must have the same orders.
  BleuCounts& operator+=(const BleuCounts& other);

  // The BLEU score, from 0 to 1.
  double score() const;

  // "75.0/50.0/33.3/25.0 (BP = 1.000 ratio = 1.000 hyp_len = 8 ref_len = 8)"
  std::string details() const;

 private:
  std::vector<double> precisions() const;
  double brevity_penalty() const;

  Smoothing smoothing_;
  double added_;
  std::vector<size_t> matches_;  // By order, unigrams first.
  std::vector<size_t> totals_;
  size_t hypothesis_length_ = 0;
  size_t reference_length_ = 0;
};

}  // namespace xtrain
