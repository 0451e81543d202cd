#include "xtrain/data/batch_slices.h"

#include <algorithm>
#include <functional>
#include <numeric>

namespace xtrain {

std::vector<Batch> slice_batch(const Batch& batch, size_t count) {
  std::vector<size_t> longest_first(batch.size());
  std::iota(longest_first.begin(), longest_first.end(), 0);
  std::ranges::stable_sort(longest_first, std::greater(),
                           [&](size_t i) { return batch.src.length(i) + batch.trg.length(i); });
  std::vector<Batch> slices(count);
  for (const size_t i : longest_first) {
    Batch& lightest = *std::ranges::min_element(slices, {}, &Batch::token_count);
    lightest.src.add(batch.src, i);
    lightest.trg.add(batch.trg, i);
    lightest.sentence_ids.push_back(batch.sentence_ids[i]);
  }
  return slices;
}

}  // namespace xtrain
