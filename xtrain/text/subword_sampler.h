#pragma once

#include <set>
#include <span>
#include <string>
#include <string_view>

#include "xtrain/base/random.h"
#include "xtrain/text/subwords.h"

namespace xtrain {

// Draws another segmentation of already segmented text: subword regularisation (Kudo, 2018) for a
// unigram model, BPE-dropout (Provilkov et al., 2020) for a BPE one. sentencepiece can do both, but
// from a thread-local generator that cannot be reseeded, so a run could not be repeated.
class SubwordSampler {
 public:
  // Unigram: `alpha` is the power of a segmentation's probability, and `best` how many of the
  // likeliest to choose from (negative: all). BPE: `alpha` is the chance of skipping a merge.
  // `symbols` are never split.
  SubwordSampler(const SubwordModel& model, double alpha, int best,
                 std::span<const std::string> symbols = {});

  // Ids that are not text, negative ones too, stay as they are.
  Tokens resample(TokenSpan ids, Random& random) const;

 private:
  void sample_from_all(std::string_view text, Random& random, Tokens& out) const;
  void sample_from_best(std::string_view text, Random& random, Tokens& out) const;
  void merge_with_dropout(std::string_view text, Random& random, Tokens& out) const;
  // Calls `use(begin, id)` for each piece that ends at `end`.
  template <class Use>
  void for_each_piece_ending(std::string_view text, size_t end, const Use& use) const;

  const SubwordModel& model_;
  double alpha_;
  int best_;
  bool unigram_;
  size_t longest_piece_ = 0;  // In bytes.
  std::set<Token> symbols_;
};

}  // namespace xtrain
