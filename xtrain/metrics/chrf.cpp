#include "xtrain/metrics/chrf.h"

#include <fmt/format.h>

#include <algorithm>

#include "xtrain/metrics/corpus.h"
#include "xtrain/metrics/symbols.h"
#include "xtrain/text/unicode.h"

namespace xtrain {
namespace {

struct ChrfLine {
  Symbols characters;
  Symbols words;
};

// Numbers of n-grams of one order.
struct ChrfOverlap {
  size_t hypothesis = 0;
  size_t reference = 0;
  size_t shared = 0;
};

// The character orders, then the word orders.
using ChrfOverlaps = std::vector<ChrfOverlap>;

void operator+=(ChrfOverlaps& sum, const ChrfOverlaps& other) {
  for (size_t i = 0; i < sum.size(); ++i) {
    sum[i].hypothesis += other[i].hypothesis;
    sum[i].reference += other[i].reference;
    sum[i].shared += other[i].shared;
  }
}

bool is_ascii_mark(char byte) {
  return std::string_view(R"(!"#$%&'()*+,-./:;<=>?@[\]^_`{|}~)").find(byte) != std::string::npos;
}

// chrF++ takes at most one mark off a word, the last by preference: "(so)" is "(so" and ")".
std::vector<std::string_view> split_chrf_words(std::string_view line) {
  std::vector<std::string_view> words;
  for (const std::string_view word : split_words(line)) {
    size_t cut = is_ascii_mark(word.front()) ? 1 : 0;
    if (is_ascii_mark(word.back())) cut = word.size() - 1;
    if (cut > 0) words.push_back(word.substr(0, cut));
    words.push_back(word.substr(cut));
  }
  return words;
}

ChrfLine read_chrf_line(const std::string& line, const ChrFEvaluator::Args& args,
                        WordNumbers& numbers) {
  const std::string text = args.lowercase ? to_lower(line) : line;
  return {.characters = args.whitespace ? to_characters(text) : characters_without_spaces(text),
          .words = args.word_order > 0 ? numbers.number(split_chrf_words(text)) : Symbols()};
}

void append_overlaps(ChrfOverlaps& overlaps, SymbolsView hypothesis, SymbolsView reference,
                     size_t max_order) {
  for (size_t order = 1; order <= max_order; ++order) {
    const Ngrams found(hypothesis, order);
    const Ngrams wanted(reference, order);
    // Precision does not suffer at an order for which the reference is too short.
    overlaps.push_back({.hypothesis = wanted.size() > 0 ? found.size() : 0,
                        .reference = wanted.size(),
                        .shared = found.count_shared(wanted)});
  }
}

// Precision and recall are averaged over the orders that both sides have, and then combined.
double chrf_of(const ChrfOverlaps& overlaps, double beta) {
  double precision = 0;
  double recall = 0;
  int orders = 0;
  for (const ChrfOverlap& overlap : overlaps) {
    if (overlap.hypothesis == 0 || overlap.reference == 0) continue;
    precision += static_cast<double>(overlap.shared) / overlap.hypothesis;
    recall += static_cast<double>(overlap.shared) / overlap.reference;
    ++orders;
  }
  if (recall == 0) return 0;
  precision /= orders;
  recall /= orders;
  const double weight = beta * beta;
  return 100 * ((1 + weight) * precision * recall / (weight * precision + recall));
}

// The overlaps with the reference that gives the highest score; the first one on a tie.
ChrfOverlaps best_overlaps(const std::string& hypothesis, std::span<const std::string> references,
                           const ChrFEvaluator::Args& args) {
  WordNumbers numbers;
  const ChrfLine found = read_chrf_line(hypothesis, args, numbers);
  std::vector<ChrfOverlaps> candidates;
  for (const std::string& reference : references) {
    const ChrfLine wanted = read_chrf_line(reference, args, numbers);
    ChrfOverlaps& overlaps = candidates.emplace_back();
    append_overlaps(overlaps, found.characters, wanted.characters, args.char_order);
    append_overlaps(overlaps, found.words, wanted.words, args.word_order);
  }
  return *std::ranges::max_element(
      candidates, {}, [&](const ChrfOverlaps& overlaps) { return chrf_of(overlaps, args.beta); });
}

}  // namespace

void ChrFEvaluator::Args::check(Problems& problems) const {
  if (char_order > 0) return;
  if (word_order == 0) {
    problems.error("char_order", "char_order and word_order are both 0, so nothing is compared");
  } else if (whitespace) {
    problems.error("whitespace", "whitespace concerns character n-grams, but char_order is 0");
  }
}

Measurement ChrFEvaluator::measure_lines(
    std::span<const std::string> hypotheses,
    std::span<const std::vector<std::string>> references) const {
  std::vector<ChrfOverlaps> overlaps;
  for (size_t i = 0; i < hypotheses.size(); ++i) {
    overlaps.push_back(best_overlaps(hypotheses[i], references[i], args_));
  }

  const std::string settings = fmt::format("eff:yes|nc:{}|nw:{}|space:{}", args_.char_order,
                                           args_.word_order, args_.whitespace ? "yes" : "no");
  const std::string signature = score_signature(references, args_.lowercase, settings);
  const ChrfOverlaps zero(args_.char_order + args_.word_order);
  return measure_sum(
      std::move(overlaps), zero, [this, signature](const ChrfOverlaps& sum) -> Score {
        const double value = chrf_of(sum, args_.beta);
        return {.metric = args_.word_order == 2 ? "chrf++" : "chrf",
                .value = value,
                .text = fmt::format("chrF{}{}: {:.2f} {}", args_.beta,
                                    std::string(args_.word_order, '+'), value, signature)};
      });
}

}  // namespace xtrain
