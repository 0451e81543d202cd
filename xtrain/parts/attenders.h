#pragma once

#include <functional>

#include "xtrain/nn/step_ops.h"
#include "xtrain/parts/sequence.h"

namespace xtrain {

class Attender : public Component {
 public:
  static constexpr std::string_view kind = "attender";

  // Decoder state i attends to sentence `sentences[i]` of the source.
  using Attend =
      std::function<ops::AttentionStep(const Tensor& states, std::span<const int32_t> sentences)>;

  virtual Attend start(const Sequence& source) const = 0;
};

void register_attenders(Registry& registry);

}  // namespace xtrain
