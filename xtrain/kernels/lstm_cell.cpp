#include "xtrain/kernels/lstm_cell.h"

#include "xtrain/kernels/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "xtrain/kernels/lstm_cell.cpp"
#include <hwy/foreach_target.h>

#include "xtrain/kernels/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace xtrain::kernels::HWY_NAMESPACE {

void lstm_cell(Block block, Rows gates, ConstRows before, Rows after) {
  const size_t n = block.width;
  for (size_t row = block.begin; row < block.end; ++row) {
    float* gate = gates[row];
    sweep(n, [&](auto at) HWY_ATTR {
      const Vec input = sigmoid(at.load(gate));
      const Vec forget = sigmoid(hn::Add(at.load(gate + n), splat(kForgetBias)));
      const Vec candidate = hyperbolic_tangent(at.load(gate + (2 * n)));
      const Vec output = sigmoid(at.load(gate + (3 * n)));
      const Vec cell = hn::MulAdd(forget, at.load(before[row] + n), hn::Mul(input, candidate));
      at.store(input, gate);
      at.store(forget, gate + n);
      at.store(candidate, gate + (2 * n));
      at.store(output, gate + (3 * n));
      at.store(hn::Mul(output, hyperbolic_tangent(cell)), after[row]);
      at.store(cell, after[row] + n);
    });
  }
}

void lstm_cell_backward(Block block, ConstRows gates, ConstRows before, ConstRows after,
                        ConstRows d_after, Rows d_gates, Rows d_before) {
  const size_t n = block.width;
  const auto through_sigmoid = [](Vec gradient, Vec y)
                                   HWY_ATTR { return hn::Mul(gradient, hn::NegMulAdd(y, y, y)); };
  for (size_t row = block.begin; row < block.end; ++row) {
    const float* gate = gates[row];
    float* d_gate = d_gates[row];
    sweep(n, [&](auto at) HWY_ATTR {
      const Vec input = at.load(gate);
      const Vec forget = at.load(gate + n);
      const Vec candidate = at.load(gate + (2 * n));
      const Vec output = at.load(gate + (3 * n));
      const Vec squashed = hyperbolic_tangent(at.load(after[row] + n));
      const Vec d_h = at.load(d_after[row]);
      const Vec d_cell =
          hn::Add(at.load(d_after[row] + n), through_tanh(hn::Mul(d_h, output), squashed));
      at.store(through_sigmoid(hn::Mul(d_cell, candidate), input), d_gate);
      at.store(through_sigmoid(hn::Mul(d_cell, at.load(before[row] + n)), forget), d_gate + n);
      at.store(through_tanh(hn::Mul(d_cell, input), candidate), d_gate + (2 * n));
      at.store(through_sigmoid(hn::Mul(d_h, squashed), output), d_gate + (3 * n));
      at.store(hn::Mul(d_cell, forget), d_before[row] + n);
    });
  }
}

}  // namespace xtrain::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace xtrain::kernels {

HWY_EXPORT(lstm_cell);
HWY_EXPORT(lstm_cell_backward);

void lstm_cell(Block block, Rows gates, ConstRows before, Rows after) {
  HWY_DYNAMIC_DISPATCH(lstm_cell)(block, gates, before, after);
}

void lstm_cell_backward(Block block, ConstRows gates, ConstRows before, ConstRows after,
                        ConstRows d_after, Rows d_gates, Rows d_before) {
  HWY_DYNAMIC_DISPATCH(lstm_cell_backward)(block, gates, before, after, d_after, d_gates, d_before);
}

}  // namespace xtrain::kernels
#endif
