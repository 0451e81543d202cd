#include "xtrain/search/output_control.h"

#include <cmath>

#include "xtrain/base/error.h"

namespace xtrain {

void OutputControl::check() const {
  const auto [temperature, top_k, top_p] = sampling.value_or(Sampling{});
  if (!(temperature > 0) || !std::isfinite(temperature))
    throw InputError("temperature must be above 0, got {}; for no chance at all, use top_k 1",
                     temperature);
  if (top_k && *top_k < 1) throw InputError("top_k must be at least 1, got {}", *top_k);
  if (top_p && (std::isnan(*top_p) || *top_p <= 0 || *top_p > 1))
    throw InputError("top_p must be above 0 and at most 1, got {}", *top_p);
  if (seed && !sampling) throw InputError("a seed needs a temperature, a top_k or a top_p");
  if (no_repeat_ngram_size && *no_repeat_ngram_size < 0)
    throw InputError("no_repeat_ngram_size must be at least 0, got {}", *no_repeat_ngram_size);
}

}  // namespace xtrain
