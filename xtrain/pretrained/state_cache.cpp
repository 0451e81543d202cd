#include "xtrain/pretrained/state_cache.h"

#include <ATen/ops/cat.h>

#include "xtrain/nn/device.h"
#include "xtrain/nn/precision.h"

namespace xtrain {

Tensor StateCache::states(const PackedIds& sentences, const Compute& compute) {
  auto& known =
      is_precision_mixed() && chosen_precision() != Precision::float32 ? rounded_ : exact_;
  std::vector<Tensor> parts(sentences.size());
  PackedIds unknown;
  for (size_t i = 0; i < sentences.size(); ++i) {
    const auto found = known.find({sentences[i].begin(), sentences[i].end()});
    if (found != known.end()) {
      parts[i] = to_device(found->second);
    } else {
      unknown.add(sentences[i]);
    }
  }
  const Tensor computed = unknown.size() > 0 ? compute(unknown) : Tensor();
  Tensor on_host;  // One copy for the batch, since each waits for the device.
  for (size_t next = 0; Tensor& part : parts) {
    if (part.defined()) continue;
    const TokenSpan ids = unknown[next];
    const int64_t first = unknown.offsets[next++];
    part = computed.narrow(0, first, std::ssize(ids));
    if (part.nbytes() > room_) continue;
    if (!on_host.defined()) on_host = computed.cpu();
    const Tensor copy = on_host.narrow(0, first, std::ssize(ids)).clone();
    if (known.try_emplace({ids.begin(), ids.end()}, copy).second) room_ -= part.nbytes();
  }
  return at::cat(parts);
}

}  // namespace xtrain
