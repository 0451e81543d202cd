#include "xtrain/kernels/layer_norm.h"

#include <cmath>

#include "xtrain/kernels/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "xtrain/kernels/layer_norm.cpp"
#include <hwy/foreach_target.h>

#include "xtrain/kernels/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace xtrain::kernels::HWY_NAMESPACE {

void layer_norm(Block block, ConstRows x, const float* gain, const float* bias, Rows out,
                Rows moments, Norm norm) {
  const auto width = static_cast<float>(block.width);
  for (size_t row = block.begin; row < block.end; ++row) {
    Vec sum = zeros();
    sweep(block.width, [&](auto at) HWY_ATTR { sum = hn::Add(sum, at.load(x[row])); });
    moments[row][0] = norm.centred ? sum_of(sum) / width : 0;
    const Vec mean = splat(moments[row][0]);

    Vec squares = zeros();
    sweep(block.width, [&](auto at) HWY_ATTR {
      const Vec centred = at.pad(hn::Sub(at.load(x[row]), mean), 0);
      squares = hn::MulAdd(centred, centred, squares);
    });
    moments[row][1] = 1 / std::sqrt((sum_of(squares) / width) + norm.epsilon);
    const Vec inverse = splat(moments[row][1]);

    sweep(block.width, [&](auto at) HWY_ATTR {
      const Vec normal = hn::Mul(hn::Sub(at.load(x[row]), mean), inverse);
      at.store(hn::MulAdd(normal, at.load(gain), at.load(bias)), out[row]);
    });
  }
}

void layer_norm_backward(Block block, ConstRows x, ConstRows moments, const float* gain,
                         ConstRows d_out, Rows d_x, float* d_gain, float* d_bias, Norm norm) {
  const auto width = static_cast<float>(block.width);
  for (size_t row = block.begin; row < block.end; ++row) {
    const Vec mean = splat(moments[row][0]);
    const Vec inverse = splat(moments[row][1]);
    Vec sum = zeros();
    Vec projection = zeros();
    sweep(block.width, [&](auto at) HWY_ATTR {
      const Vec normal = hn::Mul(hn::Sub(at.load(x[row]), mean), inverse);
      const Vec upstream = at.load(d_out[row]);
      const Vec d_normal = hn::Mul(upstream, at.load(gain));
      sum = hn::Add(sum, d_normal);
      projection = hn::MulAdd(d_normal, normal, projection);
      add_to(at, hn::Mul(upstream, normal), d_gain);
      add_to(at, upstream, d_bias);
    });
    const Vec mean_gradient = splat(norm.centred ? sum_of(sum) / width : 0);
    const Vec mean_projection = splat(sum_of(projection) / width);
    sweep(block.width, [&](auto at) HWY_ATTR {
      const Vec normal = hn::Mul(hn::Sub(at.load(x[row]), mean), inverse);
      const Vec centred = hn::MulSub(at.load(d_out[row]), at.load(gain), mean_gradient);
      at.store(hn::Mul(hn::NegMulAdd(normal, mean_projection, centred), inverse), d_x[row]);
    });
  }
}

}  // namespace xtrain::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace xtrain::kernels {

HWY_EXPORT(layer_norm);
HWY_EXPORT(layer_norm_backward);

void layer_norm(Block block, ConstRows x, const float* gain, const float* bias, Rows out,
                Rows moments, Norm norm) {
  HWY_DYNAMIC_DISPATCH(layer_norm)(block, x, gain, bias, out, moments, norm);
}

void layer_norm_backward(Block block, ConstRows x, ConstRows moments, const float* gain,
                         ConstRows d_out, Rows d_x, float* d_gain, float* d_bias, Norm norm) {
  HWY_DYNAMIC_DISPATCH(layer_norm_backward)(block, x, moments, gain, d_out, d_x, d_gain, d_bias,
                                            norm);
}

}  // namespace xtrain::kernels
#endif
