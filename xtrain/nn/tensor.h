#pragma once

// A forward declaration for headers that only pass tensors on: LibTorch's take seconds to parse.
namespace at {
class Tensor;
}

namespace xtrain {
using at::Tensor;
}
