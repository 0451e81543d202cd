#include "xtrain/search/trail.h"

#include <ATen/ops/tensor.h>
#include <c10/core/GradMode.h>

#include <numeric>

#include "xtrain/nn/device.h"
#include "xtrain/nn/op_support.h"

namespace xtrain {

double Trail::log_probability() const { return std::accumulate(scores.begin(), scores.end(), 0.0); }

std::vector<Trail> retrace(const Generator& model, const PackedIds& sources,
                           const PackedIds& targets, KeepAttention keep) {
  const c10::NoGradGuard no_grad;
  std::vector<Trail> trails(sources.size());
  std::vector<size_t> going(trails.size());
  std::iota(going.begin(), going.end(), 0);
  const std::unique_ptr<Decoding> decoding = model.start(sources);
  Tokens tokens(going.size(), kStartToken);
  for (size_t place = 0; !going.empty(); ++place) {
    const Tensor log_probs = decoding->step(tokens);
    for (size_t row = 0; row < going.size(); ++row) tokens[row] = targets[going[row]][place];
    const Tensor scores =
        to_host(log_probs.gather(1, ops::index_tensor(tokens, log_probs).unsqueeze(1)));
    std::vector<int32_t> parents;
    for (int32_t row = 0; row < std::ssize(going); ++row) {
      Trail& trail = trails[going[row]];
      trail.scores.push_back(ops::floats(scores)[row]);
      if (keep == KeepAttention::yes) {
        if (std::vector<float> weights = decoding->attention(row); !weights.empty())
          trail.attention.push_back(std::move(weights));
      }
      if (place + 1 == targets.length(going[row])) continue;
      tokens[parents.size()] = tokens[row];
      going[parents.size()] = going[row];
      parents.push_back(row);
    }
    if (!parents.empty() && parents.size() < going.size()) decoding->reorder(parents);
    going.resize(parents.size());
    tokens.resize(parents.size());
  }
  return trails;
}

Tensor retraced_log_probabilities(const Generator& model, const Batch& batch) {
  std::vector<float> sums;
  for (const Trail& trail : retrace(model, batch.src, batch.trg))
    sums.push_back(static_cast<float>(trail.log_probability()));
  return to_device(at::tensor(sums));
}

}  // namespace xtrain
