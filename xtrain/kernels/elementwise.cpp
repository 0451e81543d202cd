#include "xtrain/kernels/elementwise.h"

#include <algorithm>

#include "xtrain/kernels/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "xtrain/kernels/elementwise.cpp"
#include <hwy/foreach_target.h>

#include "xtrain/kernels/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace xtrain::kernels::HWY_NAMESPACE {

void add_column_sums(Block block, ConstRows x, float* sums) {
  for (size_t row = block.begin; row < block.end; ++row) {
    sweep(block.width, [&](auto at) HWY_ATTR { add_to(at, at.load(x[row]), sums); });
  }
}

void drop(Block block, ConstRows x, const DropoutMask& mask, Rows out) {
  for (size_t row = block.begin; row < block.end; ++row) {
    const RowDropout dropout(mask, row);
    sweep(block.width,
          [&](auto at) HWY_ATTR { at.store(dropout(at.load(x[row]), at.column), out[row]); });
  }
}

void residual(Block block, ConstRows x, ConstRows branch, const float* bias,
              const DropoutMask& mask, Rows out) {
  for (size_t row = block.begin; row < block.end; ++row) {
    const RowDropout dropout(mask, row);
    sweep(block.width, [&](auto at) HWY_ATTR {
      const Vec kept = dropout(hn::Add(at.load(branch[row]), at.load(bias)), at.column);
      at.store(hn::Add(at.load(x[row]), kept), out[row]);
    });
  }
}

void residual_backward(Block block, ConstRows d_out, const DropoutMask& mask, Rows d_branch,
                       float* d_bias) {
  for (size_t row = block.begin; row < block.end; ++row) {
    const RowDropout dropout(mask, row);
    sweep(block.width, [&](auto at) HWY_ATTR {
      const Vec gradient = dropout(at.load(d_out[row]), at.column);
      at.store(gradient, d_branch[row]);
      add_to(at, gradient, d_bias);
    });
  }
}

void rotate(Block block, ConstRows x, const Rotation& rotation, Rows out) {
  const size_t half = rotation.dim / 2;
  const size_t rotated = rotation.heads * rotation.dim;
  const Vec sign = splat(rotation.inverse ? -1 : 1);
  for (size_t row = block.begin; row < block.end; ++row) {
    const float* angles = rotation.angles[rotation.positions[row]];
    for (size_t head = 0; head < rotated; head += rotation.dim) {
      sweep(half, [&](auto at) HWY_ATTR {
        const Vec sin = hn::Mul(at.load(angles), sign);
        const Vec cos = at.load(angles + half);
        const Vec a = at.load(x[row] + head);
        const Vec b = at.load(x[row] + head + half);
        at.store(hn::MulSub(a, cos, hn::Mul(b, sin)), out[row] + head);
        at.store(hn::MulAdd(a, sin, hn::Mul(b, cos)), out[row] + head + half);
      });
    }
    std::copy(x[row] + rotated, x[row] + block.width, out[row] + rotated);
  }
}

void embed(Block block, const Embedding& embedding, const DropoutMask& mask, Rows out) {
  const bool positioned = embedding.position_table.data != nullptr;
  const Vec scale = splat(embedding.scale);
  for (size_t row = block.begin; row < block.end; ++row) {
    const RowDropout dropout(mask, row);
    const float* word = embedding.table[embedding.ids[row]];
    const float* place = positioned ? embedding.position_table[embedding.positions[row]] : nullptr;
    sweep(block.width, [&](auto at) HWY_ATTR {
      const Vec sum = hn::MulAdd(at.load(word), scale, positioned ? at.load(place) : zeros());
      at.store(dropout(sum, at.column), out[row]);
    });
  }
}

void embed_backward(Block block, const Embedding& embedding, const DropoutMask& mask,
                    ConstRows d_out, Rows d_table) {
  const Vec scale = splat(embedding.scale);
  for (size_t row = block.begin; row < block.end; ++row) {
    const RowDropout dropout(mask, row);
    float* d_word = d_table[embedding.ids[row]];
    sweep(block.width, [&](auto at) HWY_ATTR {
      add_to(at, hn::Mul(dropout(at.load(d_out[row]), at.column), scale), d_word);
    });
  }
}

const char* instruction_set() { return hwy::TargetName(HWY_TARGET); }

}  // namespace xtrain::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace xtrain::kernels {

HWY_EXPORT(add_column_sums);
HWY_EXPORT(drop);
HWY_EXPORT(residual);
HWY_EXPORT(residual_backward);
HWY_EXPORT(rotate);
HWY_EXPORT(embed);
HWY_EXPORT(embed_backward);
HWY_EXPORT(instruction_set);

void add_column_sums(Block block, ConstRows x, float* sums) {
  HWY_DYNAMIC_DISPATCH(add_column_sums)(block, x, sums);
}

void residual(Block block, ConstRows x, ConstRows branch, const float* bias,
              const DropoutMask& mask, Rows out) {
  HWY_DYNAMIC_DISPATCH(residual)(block, x, branch, bias, mask, out);
}

void residual_backward(Block block, ConstRows d_out, const DropoutMask& mask, Rows d_branch,
                       float* d_bias) {
  HWY_DYNAMIC_DISPATCH(residual_backward)(block, d_out, mask, d_branch, d_bias);
}

void rotate(Block block, ConstRows x, const Rotation& rotation, Rows out) {
  HWY_DYNAMIC_DISPATCH(rotate)(block, x, rotation, out);
}

void embed(Block block, const Embedding& embedding, const DropoutMask& mask, Rows out) {
  HWY_DYNAMIC_DISPATCH(embed)(block, embedding, mask, out);
}

void embed_backward(Block block, const Embedding& embedding, const DropoutMask& mask,
                    ConstRows d_out, Rows d_table) {
  HWY_DYNAMIC_DISPATCH(embed_backward)(block, embedding, mask, d_out, d_table);
}

const char* instruction_set() { return HWY_DYNAMIC_DISPATCH(instruction_set)(); }

void drop(Block block, ConstRows x, const DropoutMask& mask, Rows out) {
  HWY_DYNAMIC_DISPATCH(drop)(block, x, mask, out);
}

}  // namespace xtrain::kernels
#endif
