#include "xtrain/nn/products.h"

#include <ATen/ops/tensor.h>
#include <ATen/ops/zeros.h>
#include <gmock/gmock.h>
#include "test/nn/references.h"
#include "xtrain/kernels/amx.h"
#include "xtrain/nn/ops.h"
#include "xtrain/nn/thread_settings.h"

namespace xtrain::test {
namespace {

using ops::MatmulPrecision;
using ops::PackedMatrix;

// Rows, depth and width on both sides of every tile's, panel's and block's size.
constexpr std::array<std::array<int64_t, 3>, 6> kProductSizes{
    {{1, 1, 1}, {5, 3, 17}, {7, 131, 70}, {203, 33, 64}, {12, 601, 129}, {96, 64, 1}}};

Tensor laid_out(const Tensor& x, bool by_columns) {
  return by_columns ? x.t().contiguous().t() : x;
}

Tensor exact_product(const Tensor& left, const Tensor& right) {
  return left.to(at::kDouble).mm(right.to(at::kDouble)).to(at::kFloat);
}

// `round` gives a factor that loses nothing in `factors`.
void expect_exact_products(MatmulPrecision precision,
                           const std::function<Tensor(const Tensor&)>& round) {
  Random random(1);
  for (const auto& [rows, depth, width] : kProductSizes) {
    const Tensor left = round(random_tensor({rows, depth}, random));
    const Tensor right = round(random_tensor({depth, width}, random));
    const Tensor bias = random_tensor({width}, random);
    on_every_instruction_set([&] {
      for (const int layout : {0, 1, 2, 3}) {
        const PackedMatrix packed(laid_out(right, layout % 2 == 1), precision);
        const Tensor out = at::empty({rows, width}).fill_(NAN);
        packed.multiply(laid_out(left, layout >= 2), out, bias);
        packed.multiply(laid_out(left, layout >= 2), out, out);
        EXPECT_TRUE(close_to(out, exact_product(left, right).mul(2).add(bias)))
            << left.sizes() << right.sizes() << " in layout " << layout;
      }
    });
  }
}

}  // namespace

TEST(Products, OfFloat32AreThoseOfDoubles) {
  expect_exact_products(MatmulPrecision::float32, [](const Tensor& x) { return x; });
}

TEST(Products, OfBfloat16AreThoseOfTheRoundedFactors) {
  expect_exact_products(MatmulPrecision::bfloat16,
                        [](const Tensor& x) { return x.to(at::kBFloat16).to(at::kFloat); });
  // The spacing above 1 is 2^-7.
  const Tensor x = at::tensor({1 + 0x1p-9F, 1 + 0x3p-9F}).view({2, 1});
  const Tensor rounded = PackedMatrix(x.new_ones({1, 1}), MatmulPrecision::bfloat16).multiply(x);
  EXPECT_THAT(span_of(rounded), testing::ElementsAre(1, 1 + 0x1p-7F));
}

TEST(Products, OfInt8AreCloseWhateverTheScaleOfARowOrColumn) {
  Random random(2);
  for (const auto& [rows, depth, width] : kProductSizes) {
    const Tensor left = random_tensor({rows, depth}, random).add(0.5);
    const Tensor right = random_tensor({depth, width}, random);
    const Tensor row_scales = random_tensor({rows, 1}, random).mul(9).exp();
    const Tensor column_scales = random_tensor({width}, random).mul(9).exp();
    on_every_instruction_set([&] {
      for (const bool by_columns : {false, true}) {
        const PackedMatrix packed(laid_out(right.mul(column_scales), by_columns),
                                  MatmulPrecision::int8);
        EXPECT_TRUE(
            close_to(packed.multiply(left.mul(row_scales)).div(row_scales).div(column_scales),
                     exact_product(left, right), 0.015))
            << left.sizes() << right.sizes();
      }
    });
  }
}

// Equal magnitudes in all places give the largest sums.
TEST(Products, OfInt8DoNotOverflow) {
  const Tensor left = at::zeros({7, 203}).fill_(2);
  left.select(1, 0).zero_();
  const Tensor right = at::zeros({203, 20}).fill_(3);
  right.select(1, 1).fill_(-3);
  on_every_instruction_set([&] {
    EXPECT_TRUE(close_to(PackedMatrix(right, MatmulPrecision::int8).multiply(left),
                         exact_product(left, right), 0.01));
  });
}

// On a CPU that has AMX, the other tests run on the real unit.
TEST(Products, OnAnEmulatedAmxAreThoseWithoutIt) {
  const kernels::Amx usual = kernels::chosen_amx();
  kernels::choose_amx(kernels::Amx::emulated);
  expect_exact_products(MatmulPrecision::bfloat16,
                        [](const Tensor& x) { return x.to(at::kBFloat16).to(at::kFloat); });
  Random random(2);
  for (const auto& [rows, depth, width] : kProductSizes) {
    const Tensor left = random_tensor({rows + 16, depth}, random);
    const Tensor right = random_tensor({depth, width}, random);
    const auto product_with = [&](kernels::Amx amx) {
      kernels::choose_amx(amx);
      return PackedMatrix(right, MatmulPrecision::int8).multiply(left);
    };
    on_every_instruction_set([&] {
      EXPECT_TRUE(product_with(kernels::Amx::emulated).equal(product_with(kernels::Amx::off)))
          << left.sizes() << right.sizes();
    });
  }
  kernels::choose_amx(usual);
}

TEST(Products, OfInt16AreCloseWhateverTheScaleOfARowOrColumn) {
  Random random(2);
  for (const auto& [rows, depth, width] : kProductSizes) {
    const Tensor left = random_tensor({rows, depth}, random);
    const Tensor right = random_tensor({depth, width}, random);
    const Tensor row_scales = random_tensor({rows, 1}, random).mul(6).exp();
    const Tensor column_scales = random_tensor({width}, random).mul(6).exp();
    on_every_instruction_set([&] {
      for (const int layout : {0, 1, 2, 3}) {
        const PackedMatrix packed(laid_out(right.mul(column_scales), layout % 2 == 1),
                                  MatmulPrecision::int16);
        const Tensor product = packed.multiply(laid_out(left.mul(row_scales), layout >= 2));
        EXPECT_TRUE(
            close_to(product.div(row_scales).div(column_scales), exact_product(left, right), 5e-4))
            << left.sizes() << right.sizes() << " in layout " << layout;
      }
    });
  }
}

TEST(Products, OfInt16NeitherOverflowNorHideANan) {
  // Lines that are parallel give the largest sums, and a lone element the largest integer.
  const Tensor x = at::zeros({64, 4001}).fill_(-3);
  x[1].zero_();
  x[2].zero_()[4000] = 7;
  on_every_instruction_set([&] {
    const PackedMatrix packed(x.t(), MatmulPrecision::int16);
    for (const bool by_columns : {false, true}) {
      EXPECT_TRUE(
          close_to(packed.multiply(laid_out(x, by_columns)), exact_product(x, x.t()), 2e-3));
      const Tensor broken = x.clone();
      broken[5][9] = NAN;
      EXPECT_TRUE(packed.multiply(laid_out(broken, by_columns))[5].isnan().all().item<bool>());
    }
  });
}

TEST(Products, ThatAreSymmetricAreMirrored) {
  Random random(3);
  for (const int64_t size : {5, 64, 150}) {
    const Tensor x = random_tensor({size, 20}, random);
    on_every_instruction_set([&] {
      EXPECT_TRUE(close_to(PackedMatrix(x.t(), MatmulPrecision::float32).multiply_symmetric(x),
                           exact_product(x, x.t())));
    });
  }
}

TEST(Products, HaveTheSameBitsForAnyThreadsAndOtherRows) {
  Random random(4);
  const Tensor left = random_tensor({300, 300}, random);
  for (const MatmulPrecision precision : {MatmulPrecision::float32, MatmulPrecision::bfloat16,
                                          MatmulPrecision::int16, MatmulPrecision::int8}) {
    const auto product = [&](int threads, int64_t first_row) {
      start_runtime(threads);
      return PackedMatrix(left, precision).multiply(left.slice(0, first_row));
    };
    EXPECT_TRUE(product(3, 0).equal(product(1, 0)));
    for (const int64_t first_row : {291, 295, 299})
      EXPECT_TRUE(product(2, first_row).equal(product(1, 0).slice(0, first_row)));
  }
}

TEST(PackedWeightCache, ArePackedOnceAndThenForgotten) {
  const Tensor weight = at::zeros({1, 1}).fill_(2);
  {
    const InferenceScope scope;
    EXPECT_EQ(ops::pack_weight(weight, MatmulPrecision::float32),
              ops::pack_weight(weight, MatmulPrecision::float32));
    for (const int value : {3, 4}) {  // A passing weight may get its predecessor's address.
      EXPECT_EQ(ops::linear(weight, weight.clone().fill_(value)).item<float>(), 2 * value);
    }
  }
  weight.fill_(5);
  const InferenceScope scope;
  EXPECT_EQ(ops::linear(weight, weight).item<float>(), 25);
}

TEST(Products, WithAMatrixOfBfloat16HaveTheBitsOfItsFloat32) {
  Random random(1);
  for (const auto& [rows, depth, width] : kProductSizes) {
    const Tensor left = random_tensor({rows, depth}, random);
    const Tensor right = random_tensor({depth, width}, random).to(at::kBFloat16);
    on_every_instruction_set([&] {
      for (const bool by_columns : {false, true}) {
        for (const MatmulPrecision precision :
             {MatmulPrecision::float32, MatmulPrecision::int16, MatmulPrecision::int8}) {
          EXPECT_TRUE(PackedMatrix(laid_out(right, by_columns), precision)
                          .multiply(left)
                          .equal(PackedMatrix(laid_out(right.to(at::kFloat), by_columns), precision)
                                     .multiply(left)))
              << right.sizes();
        }
      }
    });
  }
}

TEST(Products, WithAHugeOutputLayerGiveTheLossAndGradientOfTheReference) {
  Random random(1);
  const Tensor weight = random_tensor({1031, 128}, random).to(at::kBFloat16).repeat({255, 1});
  const Tensor inputs = random_tensor({3, 128}, random);
  const auto run = [&] {
    const Tensor hidden = inputs.clone().requires_grad_();
    const Tensor loss = ops::output_loss(hidden, weight, {}, Tokens{5, 262'900, 70'000}, 0.1);
    loss.backward();
    return std::pair(loss.detach(), hidden.grad());
  };
  const auto [loss, gradient] = run();
  const auto [expected_loss, expected_gradient] = with_kernels(Kernels::aten, run);
  EXPECT_TRUE(close_to(loss, expected_loss, 1e-4));
  EXPECT_TRUE(close_to(gradient, expected_gradient, 1e-3));
}

}  // namespace xtrain::test
