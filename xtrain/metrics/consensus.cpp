#include "xtrain/metrics/consensus.h"

#include <algorithm>
#include <unordered_map>

#include "xtrain/metrics/symbols.h"

namespace xtrain {

std::vector<double> chrf_against_all(std::span<const std::string> lines) {
  constexpr size_t kOrders = 6;
  constexpr double kRecallWeight = 4;  // β = 2
  std::vector<Symbols> texts;
  for (const std::string& line : lines) texts.push_back(characters_without_spaces(line));
  const double share = 1 / static_cast<double>(lines.size());
  std::vector<double> precisions(lines.size());
  std::vector<double> recalls(lines.size());
  for (size_t order = 1; order <= kOrders; ++order) {
    std::unordered_map<SymbolsView, size_t> numbers;
    std::vector<std::vector<size_t>> ngrams(texts.size());
    std::vector<double> mean_counts;
    double mean_size = 0;
    for (size_t i = 0; i < texts.size(); ++i) {
      for (size_t at = 0; at + order <= texts[i].size(); ++at) {
        const SymbolsView ngram = SymbolsView(texts[i]).substr(at, order);
        ngrams[i].push_back(numbers.try_emplace(ngram, numbers.size()).first->second);
        mean_counts.resize(numbers.size());
        mean_counts[ngrams[i].back()] += share;
        mean_size += share;
      }
    }
    for (size_t i = 0; i < texts.size(); ++i) {
      std::vector<double> left = mean_counts;
      double shared = 0;
      for (const size_t ngram : ngrams[i]) shared += std::clamp(left[ngram]--, 0.0, 1.0);
      if (shared == 0) continue;
      precisions[i] += shared / static_cast<double>(ngrams[i].size()) / kOrders;
      recalls[i] += shared / mean_size / kOrders;
    }
  }
  std::vector<double> scores(lines.size());
  for (size_t i = 0; i < scores.size(); ++i) {
    if (recalls[i] > 0) {
      scores[i] = (1 + kRecallWeight) * precisions[i] * recalls[i] /
                  ((kRecallWeight * precisions[i]) + recalls[i]);
    }
  }
  return scores;
}

}  // namespace xtrain
