#include "xtrain/kernels/activation.h"

#include "xtrain/kernels/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "xtrain/kernels/activation.cpp"
#include <hwy/foreach_target.h>

#include "xtrain/kernels/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace xtrain::kernels::HWY_NAMESPACE {

// exp(-x^2 / 2)
HWY_INLINE Vec bell(Vec x) { return exponential(hn::Mul(hn::Mul(x, x), splat(-0.5F))); }

// The normal distribution function, within 1e-7 (Abramowitz and Stegun, formula 7.1.26).
HWY_INLINE Vec normal_cdf(Vec x, Vec bell_of_x) {
  const Vec t = hn::Div(splat(1), hn::MulAdd(hn::Abs(x), splat(0.2316419F), splat(1)));
  Vec series = splat(1.061405429F);
  for (const float coefficient : {-1.453152027F, 1.421413741F, -0.284496736F, 0.254829592F}) {
    series = hn::MulAdd(series, t, splat(coefficient));
  }
  const Vec tail = hn::Mul(hn::Mul(series, t), hn::Mul(bell_of_x, splat(0.5F)));
  return hn::IfThenElse(hn::Lt(x, zeros()), tail, hn::Sub(splat(1), tail));
}

// GELU is z * cdf(z), with the interface of a SelfGate.
struct NormalGate {
  HWY_INLINE Vec gate(Vec z) const { return normal_cdf(z, bell(z)); }
  HWY_INLINE Vec slope(Vec z, Vec gate) const {
    return hn::MulAdd(z, hn::Mul(bell(z), splat(0.3989422804F)), gate);
  }
};

// SiLU and gelu_tanh are both z * sigmoid(a z + b z^3).
class SelfGate {
 public:
  explicit SelfGate(Activation activation)
      : a_(uses_silu(activation) ? 1 : 1.5957691216F),
        b_(uses_silu(activation) ? 0 : 0.0713548163F) {}

  HWY_INLINE Vec gate(Vec z) const { return sigmoid(hn::Mul(z, polynomial(z, b_))); }
  HWY_INLINE Vec slope(Vec z, Vec gate) const {
    return hn::Mul(
        gate, hn::MulAdd(hn::Mul(z, polynomial(z, 3 * b_)), hn::Sub(splat(1), gate), splat(1)));
  }

 private:
  HWY_INLINE Vec polynomial(Vec z, float b) const {
    return hn::MulAdd(hn::Mul(z, splat(b)), z, splat(a_));
  }

  float a_;
  float b_;
};

void activate(Block block, Activation activation, ConstRows x, const float* bias,
              const DropoutMask& mask, Rows out) {
  const size_t width = block.width;
  const SelfGate own(activation);
  for (size_t row = block.begin; row < block.end; ++row) {
    const RowDropout dropout(mask, row);
    const auto apply = [&](const auto& function) HWY_ATTR {
      sweep(width, [&](auto at) HWY_ATTR {
        const Vec z = hn::Add(at.load(x[row]), at.load(bias));
        at.store(dropout(function(z, at), at.column), out[row]);
      });
    };
    const auto apply_gated = [&](const auto& gate) HWY_ATTR {
      apply([&](Vec z, auto at) HWY_ATTR {
        const Vec value = hn::Add(at.load(x[row] + width), at.load(bias + width));
        return hn::Mul(hn::Mul(z, gate.gate(z)), value);
      });
    };
    if (activation == Activation::relu) {
      // Not Max, which would turn a NaN into 0 and so hide it.
      apply([](Vec z, auto) HWY_ATTR { return hn::IfThenZeroElse(hn::Lt(z, zeros()), z); });
    } else if (activation == Activation::gelu) {
      apply([](Vec z, auto) HWY_ATTR { return hn::Mul(z, normal_cdf(z, bell(z))); });
    } else if (!is_gated(activation)) {
      apply([&](Vec z, auto) HWY_ATTR { return hn::Mul(z, own.gate(z)); });
    } else if (activation == Activation::geglu_exact) {
      apply_gated(NormalGate());
    } else {
      apply_gated(own);
    }
  }
}

void activate_backward(Block block, Activation activation, ConstRows saved, const float* bias,
                       const DropoutMask& mask, ConstRows d_out, Rows d_x, float* d_bias) {
  const size_t width = block.width;
  const Vec scale = splat(mask.scale);
  const SelfGate own(activation);
  for (size_t row = block.begin; row < block.end; ++row) {
    const RowDropout dropout(mask, row);
    const auto put = [&](auto at, Vec gradient, size_t offset) HWY_ATTR {
      at.store(gradient, d_x[row] + offset);
      add_to(at, gradient, d_bias + offset);
    };
    const auto put_gated = [&](const auto& kind) HWY_ATTR {
      sweep(width, [&](auto at) HWY_ATTR {
        const Vec z = hn::Add(at.load(saved[row]), at.load(bias));
        const Vec value = hn::Add(at.load(saved[row] + width), at.load(bias + width));
        const Vec gate = kind.gate(z);
        const Vec slope = kind.slope(z, gate);
        const Vec upstream = dropout(at.load(d_out[row]), at.column);
        put(at, hn::Mul(upstream, hn::Mul(value, slope)), 0);
        put(at, hn::Mul(upstream, hn::Mul(z, gate)), width);
      });
    };
    if (activation == Activation::relu) {
      sweep(width, [&](auto at) HWY_ATTR {
        const auto passed = hn::Gt(at.load(saved[row]), zeros());
        put(at, hn::IfThenElseZero(passed, hn::Mul(at.load(d_out[row]), scale)), 0);
      });
    } else if (activation == Activation::gelu) {
      sweep(width, [&](auto at) HWY_ATTR {
        const Vec z = hn::Add(at.load(saved[row]), at.load(bias));
        const Vec bell_of_z = bell(z);
        const Vec density = hn::Mul(bell_of_z, splat(0.3989422804F));
        const Vec slope = hn::MulAdd(z, density, normal_cdf(z, bell_of_z));
        put(at, hn::Mul(dropout(at.load(d_out[row]), at.column), slope), 0);
      });
    } else if (!is_gated(activation)) {
      sweep(width, [&](auto at) HWY_ATTR {
        const Vec z = hn::Add(at.load(saved[row]), at.load(bias));
        put(at, hn::Mul(dropout(at.load(d_out[row]), at.column), own.slope(z, own.gate(z))), 0);
      });
    } else if (activation == Activation::geglu_exact) {
      put_gated(NormalGate());
    } else {
      put_gated(own);
    }
  }
}

}  // namespace xtrain::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace xtrain::kernels {

HWY_EXPORT(activate);
HWY_EXPORT(activate_backward);

void activate(Block block, Activation activation, ConstRows x, const float* bias,
              const DropoutMask& mask, Rows out) {
  HWY_DYNAMIC_DISPATCH(activate)(block, activation, x, bias, mask, out);
}

void activate_backward(Block block, Activation activation, ConstRows saved, const float* bias,
                       const DropoutMask& mask, ConstRows d_out, Rows d_x, float* d_bias) {
  HWY_DYNAMIC_DISPATCH(activate_backward)(block, activation, saved, bias, mask, d_out, d_x, d_bias);
}

}  // namespace xtrain::kernels
#endif
