#include "xtrain/preproc/parallel_corpus.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>
#include <unordered_map>
#include <unordered_set>

#include "xtrain/text/line_reader.h"
#include "xtrain/text/records.h"
#include "xtrain/text/unicode.h"

namespace xtrain {
namespace {

std::string comparable(std::string_view text) {
  return to_composed(fmt::to_string(fmt::join(split_words(text), " ")));
}

// Target characters for each source character. The allowance keeps short pairs from standing out.
double length_ratio(const LinePair& pair, double usual) {
  constexpr double kAllowance = 15;
  const auto length = [](std::string_view text) {
    return static_cast<double>(to_characters(comparable(text)).size());
  };
  if (usual == 0) return length(pair.target) / length(pair.source);
  const double balance = std::sqrt(usual);
  return ((length(pair.target) / balance) + kAllowance) /
         ((length(pair.source) * balance) + kAllowance);
}

double median_length_ratio(const LinePairs& pairs) {
  std::vector<double> ratios;
  for (const LinePair& pair : pairs) ratios.push_back(length_ratio(pair, 0));
  const auto middle = ratios.begin() + (std::ssize(ratios) / 2);
  std::ranges::nth_element(ratios, middle);
  return ratios.empty() ? 1 : *middle;
}

// Erases in order, so the test may remember what it has seen.
template <class Test>
size_t erase_pairs(LinePairs& pairs, const Test& goes) {
  LinePairs kept;
  for (LinePair& pair : pairs) {
    if (!goes(pair)) kept.push_back(std::move(pair));
  }
  pairs.swap(kept);
  return kept.size() - pairs.size();
}

// Lays the pairs out in a random order of their sources, and takes those sources that begin in
// [begin, end).
LinePairs take_stretch(LinePairs& pairs, size_t begin, size_t end, Random random) {
  std::unordered_map<std::string, size_t> numbers;
  std::vector<size_t> source_of;
  for (const LinePair& pair : pairs)
    source_of.push_back(numbers.try_emplace(comparable(pair.source), numbers.size()).first->second);
  std::vector<size_t> sizes(numbers.size());
  for (const size_t source : source_of) ++sizes[source];
  std::vector<size_t> order(sizes.size());
  std::iota(order.begin(), order.end(), 0);
  random.shuffle(std::span(order));
  std::vector<bool> is_taken(sizes.size());
  for (size_t before = 0; const size_t source : order) {
    is_taken[source] = before >= begin && before < end;
    before += sizes[source];
  }
  LinePairs taken;
  size_t next = 0;
  erase_pairs(pairs, [&](const LinePair& pair) {
    if (!is_taken[source_of[next++]]) return false;
    taken.push_back(pair);
    return true;
  });
  return taken;
}

}  // namespace

LinePairs read_pairs(const Path& sources, const Path& targets) {
  std::vector<std::string> source_lines = read_lines(sources);
  std::vector<std::string> target_lines = read_lines(targets);
  expect_parallel(sources, source_lines.size(), targets, target_lines.size());
  LinePairs pairs;
  for (size_t i = 0; i < source_lines.size(); ++i)
    pairs.push_back({std::move(source_lines[i]), std::move(target_lines[i])});
  return pairs;
}

std::string Removed::describe() const {
  std::vector<std::string> parts;
  for (const auto& [count, reason] :
       {std::pair(empty, "with an empty side"), std::pair(held_out, "in the dev or test set"),
        std::pair(duplicates, "duplicated"), std::pair(copies, "with the source as the target"),
        std::pair(lopsided, "of very unequal length")}) {
    if (count > 0) parts.push_back(fmt::format("{} {}", count, reason));
  }
  return parts.empty() ? "none" : fmt::to_string(fmt::join(parts, ", "));
}

Removed clean_pairs(LinePairs& pairs, const CleaningRules& rules,
                    std::span<const LinePair> held_out) {
  Removed removed;
  removed.empty = erase_pairs(
      pairs, [](const LinePair& pair) { return is_blank(pair.source) || is_blank(pair.target); });
  if (rules.remove_held_out) {
    std::unordered_set<std::string> sources;
    for (const LinePair& pair : held_out) sources.insert(comparable(pair.source));
    removed.held_out = erase_pairs(
        pairs, [&](const LinePair& pair) { return sources.contains(comparable(pair.source)); });
  }
  if (rules.remove_duplicates) {
    std::unordered_set<std::string> seen;
    removed.duplicates = erase_pairs(pairs, [&](const LinePair& pair) {
      return !seen.insert(comparable(pair.source) + "\n" + comparable(pair.target)).second;
    });
  }
  if (rules.remove_copies) {
    removed.copies = erase_pairs(pairs, [](const LinePair& pair) {
      return comparable(pair.source) == comparable(pair.target);
    });
  }
  if (rules.max_length_ratio) {
    const double usual = median_length_ratio(pairs);
    removed.lopsided = erase_pairs(pairs, [&](const LinePair& pair) {
      const double ratio = length_ratio(pair, usual);
      return std::max(ratio, 1 / ratio) > *rules.max_length_ratio;
    });
  }
  return removed;
}

LinePairs split_off(LinePairs& pairs, size_t count, Random random) {
  return take_stretch(pairs, 0, count, random);
}

LinePairs split_off_fold(LinePairs& pairs, int fold, int folds, Random random) {
  return take_stretch(pairs, pairs.size() * (fold - 1) / folds, pairs.size() * fold / folds,
                      random);
}

}  // namespace xtrain
