#pragma once

#include <span>

#include "xtrain/base/error.h"
#include "xtrain/base/files.h"
#include "xtrain/data/batcher.h"
#include "xtrain/nn/tensor_memory.h"

namespace xtrain {

// Calls `work` on a batch or, if that runs out of memory, on its halves in the same way. `refuse`
// is called with an example that does not fit even alone.
template <class Work, class Refuse>
void work_in_parts_that_fit(std::span<Example> batch, const Work& work, const Refuse& refuse) {
  if (fits_in_memory([&] { work(batch); })) return;
  if (batch.size() == 1) return refuse(batch[0]);
  work_in_parts_that_fit(batch.first(batch.size() / 2), work, refuse);
  work_in_parts_that_fit(batch.subspan(batch.size() / 2), work, refuse);
}

// For a source whose search does not fit.
[[noreturn]] inline void refuse_search(const Path& file, int64_t line, size_t tokens) {
  throw InputError(
      "{}:{}: the search for this source of {} tokens does not fit the free memory; lower "
      "beam_size, sample_size, max_len or crop_src_len",
      file.string(), line, tokens);
}

}  // namespace xtrain
