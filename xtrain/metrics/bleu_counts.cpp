#include "xtrain/metrics/bleu_counts.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "xtrain/metrics/ngrams.h"
#include "xtrain/metrics/symbols.h"

namespace xtrain {
namespace {

// The length of the reference that is closest to `length`; the shorter on a tie.
size_t closest_length(std::span<const Symbols> references, size_t length) {
  const auto rank = [&](const Symbols& reference) {
    const size_t size = reference.size();
    return std::pair(std::max(size, length) - std::min(size, length), size);
  };
  return std::ranges::min_element(references, {}, rank)->size();
}

}  // namespace

void BleuCounts::add(std::string_view hypothesis, std::span<const std::string> references) {
  WordNumbers numbers;
  const Symbols words = numbers.number(hypothesis);
  std::vector<Symbols> reference_words;
  for (const std::string& line : references) reference_words.push_back(numbers.number(line));

  hypothesis_length_ += words.size();
  reference_length_ += closest_length(reference_words, words.size());
  for (size_t order = 1; order <= totals_.size(); ++order) {
    Ngrams allowed;
    for (const Symbols& reference : reference_words) allowed.unite(Ngrams(reference, order));
    const Ngrams found(words, order);
    matches_[order - 1] += found.count_shared(allowed);
    totals_[order - 1] += found.size();
  }
}

BleuCounts& BleuCounts::operator+=(const BleuCounts& other) {
  for (size_t i = 0; i < totals_.size(); ++i) {
    matches_[i] += other.matches_[i];
    totals_[i] += other.totals_[i];
  }
  hypothesis_length_ += other.hypothesis_length_;
  reference_length_ += other.reference_length_;
  return *this;
}

double BleuCounts::score() const {
  double log_sum = 0;
  for (const double precision : precisions()) {
    if (precision == 0) return 0;
    log_sum += std::log(precision);
  }
  return brevity_penalty() * std::exp(log_sum / totals_.size());
}

std::string BleuCounts::details() const {
  std::vector<double> percentages = precisions();
  for (double& precision : percentages) precision *= 100;
  const double ratio =
      reference_length_ > 0 ? static_cast<double>(hypothesis_length_) / reference_length_ : 0;
  return fmt::format("{:.1f} (BP = {:.3f} ratio = {:.3f} hyp_len = {} ref_len = {})",
                     fmt::join(percentages, "/"), brevity_penalty(), ratio, hypothesis_length_,
                     reference_length_);
}

std::vector<double> BleuCounts::precisions() const {
  std::vector<double> precisions(totals_.size());
  // Smoothing gives nothing to output that has no word right.
  double credit = smoothing_ == Smoothing::exponential && matches_.front() > 0 ? 1 : 0;
  for (size_t i = 0; i < totals_.size(); ++i) {
    const double matches = matches_[i] + (i > 0 ? added_ : 0);
    const double total = totals_[i] + (i > 0 ? added_ : 0);
    if (total == 0) break;
    if (matches == 0) credit /= 2;
    precisions[i] = (matches > 0 ? matches : credit) / total;
  }
  return precisions;
}

double BleuCounts::brevity_penalty() const {
  if (hypothesis_length_ >= reference_length_) return 1;
  if (hypothesis_length_ == 0) return 0;
  return std::exp(1 - static_cast<double>(reference_length_) / hypothesis_length_);
}

}  // namespace xtrain
