#pragma once

// For interfaces that only pass tensors on: LibTorch's headers take seconds to parse.
namespace at {
class Tensor;
}

namespace xtrain {
using at::Tensor;
}
