#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "xtrain/base/random.h"
#include "xtrain/config/component.h"
#include "xtrain/text/token.h"

namespace xtrain {

// A sentence pair as a batcher sees it. Lengths count </s>.
struct Example {
  uint32_t index;
  uint32_t src_len;
  uint32_t trg_len;
};

// Groups sentences into batches.
class Batcher : public Component {
 public:
  static constexpr std::string_view kind = "batcher";

  // Reorders `examples` and returns the batches as slices of it. Training shuffles their order.
  virtual std::vector<std::span<Example>> cut(std::span<Example> examples, Random random) const = 0;
};

void register_batchers(Registry& registry);

}  // namespace xtrain
