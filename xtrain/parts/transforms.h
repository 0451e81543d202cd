#pragma once

#include "xtrain/parts/sequence.h"

namespace xtrain {

// A function that is applied to each row independently, such as an MLP.
class Transform : public Component {
 public:
  static constexpr std::string_view kind = "transform";

  virtual Tensor apply(const Tensor& x) const = 0;
};

// An affine map whose weights another part can use as its own.
class Projector {
 public:
  static constexpr std::string_view kind = "projector";

  virtual ~Projector() = default;
  virtual const Tensor& weight() const = 0;  // [outputs, inputs]
  virtual const Tensor& bias() const = 0;    // It may be undefined.
};

void register_transforms(Registry& registry);

}  // namespace xtrain
