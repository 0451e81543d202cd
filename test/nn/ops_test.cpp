#include "xtrain/nn/ops.h"

#include <ATen/ops/ones.h>
#include <ATen/ops/tensor.h>
#include <ATen/ops/zeros.h>

#include <cmath>
#include <numbers>

#include "test/nn/references.h"

namespace xtrain::test {
namespace {

// Less than a vector, whole vectors, a ragged tail, and enough work for several threads.
constexpr std::array<int64_t, 4> kWidths{3, 32, 45, 700};
const Packing kSentences({0, 1, 20, 23, 60});
const int64_t kRows = kSentences.rows();

std::array<Dropout, 2> dropouts() { return {Dropout(), Dropout(0.3, 7, kSentences)}; }

Tokens ids_below(int64_t bound, int64_t count) {
  Random random(2);
  Tokens ids(count);
  for (Token& id : ids) id = static_cast<Token>(random.below(bound));
  return ids;
}

}  // namespace

TEST(Reference, Linear) {
  for (const int64_t width : kWidths) {
    expect_like_reference({{kRows, 9}, {width, 9}, {width}},
                          [](const Tensors& x) { return ops::linear(x[0], x[1], x[2]); });
    expect_like_reference({{kRows, 9}, {width, 9}},
                          [](const Tensors& x) { return ops::linear(x[0], x[1]); });
  }
}

TEST(Reference, LayerNorm) {
  for (const int64_t width : kWidths) {
    expect_like_reference({{kRows, width}, {width}, {width}}, [](const Tensors& x) {
      return ops::layer_norm(x[0].add(3), x[1], x[2]);
    });
    expect_like_reference({{kRows, width}, {width}}, [](const Tensors& x) {
      return ops::layer_norm(x[0].add(1), x[1], {}, {0.1F, false});
    });
  }
}

TEST(Reference, Activations) {
  for (const int64_t width : kWidths) {
    for (const Dropout& dropout : dropouts()) {
      for (const Activation activation :
           {Activation::relu, Activation::gelu, Activation::swiglu, Activation::silu,
            Activation::gelu_tanh, Activation::geglu}) {
        expect_like_reference({{kRows, 2 * width}, {2 * width}}, [&](const Tensors& x) {
          return ops::activate(x[0].mul(6), x[1], activation, dropout);
        });
      }
    }
  }
}

TEST(Reference, Residual) {
  for (const int64_t width : kWidths) {
    for (const Dropout& dropout : dropouts()) {
      expect_like_reference({{kRows, width}, {kRows, width}, {width}}, [&](const Tensors& x) {
        return ops::residual(x[0], x[1], x[2], dropout);
      });
    }
  }
}

TEST(Reference, Embed) {
  const Tokens ids = ids_below(11, kRows);
  for (const int64_t width : kWidths) {
    for (const Dropout& dropout : dropouts()) {
      expect_like_reference({{11, width}}, [&](const Tensors& x) {
        return ops::embed(x[0], ids, kSentences, width != 32, dropout);
      });
    }
  }
}

TEST(Reference, Rotate) {
  for (const int64_t dim : {2, 32, 38}) {
    expect_like_reference({{kRows, 3 * dim}},
                          [&](const Tensors& x) { return ops::rotate(x[0], kSentences, 2, dim); });
  }
}

TEST(Reference, Attention) {
  const Packing sources({0, 17, 18, 50, 55});
  for (const int64_t dim : {3, 16, 45, 80}) {
    for (const Dropout& dropout : dropouts()) {
      for (const bool causal : {false, true}) {
        expect_like_reference({{kRows, 3 * 2 * dim}}, [&](const Tensors& x) {
          return ops::self_attention(x[0].mul(2), kSentences, 2, causal, dropout);
        });
        expect_like_reference(
            {{kRows, 3 * 2 * dim}, {2, (2 * kSentences.longest()) + 1}}, [&](const Tensors& x) {
              return ops::self_attention(x[0], kSentences, 2, causal, dropout, {0.5F, x[1]});
            });
      }
      expect_like_reference(
          {{kRows, 2 * dim}, {sources.rows(), 2 * 2 * dim}}, [&](const Tensors& x) {
            return ops::cross_attention(x[0].mul(4), kSentences, x[1], sources, 2, dropout);
          });
    }
  }
}

TEST(Reference, CachedAttention) {
  Random random(3);
  const std::vector<Tokens> visible{{4}, {0, 2, 1}, ids_below(30, 21)};
  for (const int64_t dim : {3, 16, 45}) {
    const Tensor queries = random_tensor({3, 2 * dim}, random);
    const Tensor cache = random_tensor({30, 4 * dim}, random);
    const auto attend = [&] { return ops::cached_attention(queries, cache, visible, 2); };
    const Tensor expected = with_kernels(Kernels::aten, attend);
    on_every_instruction_set([&] { EXPECT_TRUE(close_to(attend(), expected)); });
  }
}

TEST(Reference, OutputLoss) {
  for (const int64_t words : kWidths) {
    for (const auto& [rows, smoothing] : {std::pair(5, 0.0), std::pair(1100, 0.1)}) {
      const Tokens targets = ids_below(words, rows);
      expect_like_reference({{rows, 9}, {words, 9}, {words}}, [&](const Tensors& x) {
        return ops::output_loss(x[0].mul(5), x[1], x[2], targets, smoothing);
      });
    }
  }
}

TEST(Reference, OutputLossOfTwoPasses) {
  for (const auto& [pairs, words] : {std::pair(3, 5), std::pair(401, 37)}) {
    Tokens targets;
    for (const Token id : ids_below(words, pairs)) targets.insert(targets.end(), 2, id);
    expect_like_reference({{2 * pairs, 9}, {words, 9}, {words}}, [&](const Tensors& x) {
      return ops::output_loss(x[0].mul(2), x[1], x[2], targets, 0.1, 1.5);
    });
  }
}

TEST(Reference, LogProbs) {
  Random random(2);
  for (const int64_t words : kWidths) {
    const Tensor hidden = random_tensor({3, 9}, random).mul(20);
    const Tensor weight = random_tensor({words, 9}, random);
    const Tensor bias = random_tensor({words}, random);
    on_every_instruction_set([&] {
      EXPECT_TRUE(close_to(ops::log_probs(hidden, weight, bias),
                           bias.addmm(hidden, weight.t()).log_softmax(1)));
    });
  }
}

TEST(Reference, TopK) {
  Random random(4);
  for (const int64_t width : kWidths) {
    const Tensor x = random_tensor({kRows, width}, random);
    const auto [values, columns] = x.topk(3, 1);
    on_every_instruction_set([&] {
      EXPECT_TRUE(ops::top_k(x, 3).values.equal(values));
      EXPECT_TRUE(ops::top_k(x, 3).columns.equal(columns));
    });
  }
}

TEST(Ops, SmoothedLossByHand) {
  // p = (1/4, 3/4), so the loss is 0.8 ln 4 + 0.2 (ln 4 + ln 4/3) / 2.
  const Tensor bias = at::tensor({0.0F, std::log(3.0F)});
  const Tensor loss = ops::output_loss(at::zeros({1, 2}), at::zeros({2, 2}), bias, Tokens{0}, 0.2);
  EXPECT_NEAR(loss.item<double>(), (0.9 * std::log(4)) + (0.1 * std::log(4.0 / 3)), 1e-6);
}

TEST(Ops, DisagreementByHand) {
  // p = (1/4, 3/4) and q = (1/2, 1/2), whose two divergences add up to (ln 3) / 4.
  const Tensor hidden = at::tensor({std::log(3.0F), 0.0F}).view({2, 1});
  const Tensor weight = at::tensor({0.0F, 1.0F}).view({2, 1});
  const Tensor loss = ops::output_loss(hidden, weight, at::zeros({2}), Tokens{0, 0}, 0, 2);
  EXPECT_NEAR(loss.item<double>(), std::log(4) + std::log(2) + (std::log(3) / 2), 1e-6);
}

TEST(Ops, RotatedProductsDependOnDistanceAlone) {
  Random random(5);
  const Packing rows({0, 9});
  const Tensor x = ops::rotate(random_tensor({1, 8}, random).repeat({9, 1}), rows, 1, 8);
  EXPECT_TRUE(close_to(x[1].dot(x[3]), x[6].dot(x[8])));
  EXPECT_FALSE(close_to(x[1].dot(x[3]), x[1].dot(x[4])));
}

TEST(Dropout, DropsItsShareAndFollowsTheSentence) {
  const auto mask = [](const Packing& rows, uint32_t site) {
    return ops::activate(at::ones({rows.rows(), 500}), at::zeros({500}), Activation::relu,
                         Dropout(0.25, site, rows));
  };
  const Packing both({0, 30, 50}, std::array<uint64_t, 2>{8, 9});
  const Tensor kept = mask(both, 1);
  EXPECT_NEAR(kept.eq(0).sum().item<double>() / 25'000, 0.25, 0.01);
  EXPECT_NEAR(kept.max().item<double>(), 1 / 0.75, 1e-6);
  EXPECT_TRUE(mask(Packing({0, 20}, std::array<uint64_t, 1>{9}), 1).equal(kept.narrow(0, 30, 20)));
  // Independent masks both drop 1 in 16.
  EXPECT_NEAR(kept.add(mask(both, 2)).eq(0).sum().item<double>() / 25'000, 0.0625, 0.01);
}

TEST(RowProducts, EqualsItsReference) {
  expect_like_reference({{9, 3 * 21}, {9, 21}},
                        [](const Tensors& in) { return ops::row_products(in[0], in[1]); });
}

}  // namespace xtrain::test
