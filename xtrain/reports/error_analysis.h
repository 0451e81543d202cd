#pragma once

// The sections of compare-mt.txt, after compare-mt (Neubig et al., 2019).

#include <cstddef>
#include <string>
#include <vector>

#include "xtrain/reports/word_counts.h"

namespace xtrain {

struct SystemOutput {
  std::string name;
  std::vector<std::string> lines;  // One for each reference.
};

struct AnalysedText {
  std::vector<std::string> sources;
  std::vector<std::string> references;
  std::vector<SystemOutput> systems;  // The model's, and perhaps another to compare it with.
};

struct NgramListing {
  size_t max_order;
  double alpha;
  size_t size;
};

std::string analyse_words(const AnalysedText& text, const WordCounts& frequencies);
std::string analyse_ngrams(const AnalysedText& text, const NgramListing& listing);
std::string analyse_lengths(const AnalysedText& text);
std::string analyse_sentences(const AnalysedText& text, size_t count);

}  // namespace xtrain
