#include "xtrain/pretrained/state_cache.h"

#include <ATen/ops/cat.h>

namespace xtrain {

Tensor StateCache::states(const PackedIds& sentences, const Compute& compute) {
  std::vector<Tensor> parts(sentences.size());
  PackedIds unknown;
  for (size_t i = 0; i < sentences.size(); ++i) {
    const auto found = known_.find({sentences[i].begin(), sentences[i].end()});
    if (found != known_.end()) {
      parts[i] = found->second;
    } else {
      unknown.add(sentences[i]);
    }
  }
  const Tensor computed = unknown.size() > 0 ? compute(unknown) : Tensor();
  for (size_t next = 0; Tensor& part : parts) {
    if (part.defined()) continue;
    const TokenSpan ids = unknown[next];
    part = computed.narrow(0, unknown.offsets[next++], std::ssize(ids));
    if (part.nbytes() <= room_ && known_.try_emplace({ids.begin(), ids.end()}, part.clone()).second)
      room_ -= part.nbytes();
  }
  return at::cat(parts);
}

}  // namespace xtrain
