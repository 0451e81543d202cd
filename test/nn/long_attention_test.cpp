#include "test/nn/references.h"
#include "xtrain/kernels/attention.h"
#include "xtrain/nn/op_support.h"
#include "xtrain/nn/ops.h"

namespace xtrain::test {

TEST(LongAttention, AgreesWithItsReference) {
  const Packing rows({0, 5, 305, 310});
  const Packing sources({0, 270, 530, 533});
  for (const Dropout& dropout : {Dropout(), Dropout(0.3, 7, rows)}) {
    for (const bool causal : {false, true}) {
      expect_like_reference({{310, 3 * 2 * 5}, {2, 601}}, [&](const Tensors& x) {
        return ops::self_attention(x[0], rows, 2, causal, dropout, {0.5F, x[1]});
      });
    }
    expect_like_reference({{310, 2 * 5}, {533, 2 * 2 * 5}}, [&](const Tensors& x) {
      return ops::cross_attention(x[0], rows, x[1], sources, 2, dropout);
    });
  }
}

TEST(LongAttention, HasTheSameBitsWhetherItsWeightsAreKeptOrNot) {
  constexpr int64_t kLength = 301;
  constexpr int64_t kDim = 37;
  Random random(1);
  const Tensor inputs = random_tensor({kLength, 4 * kDim}, random);
  const Dropout dropout(0.3, 7, Packing({0, kLength}));
  const auto run = [&](float* weights) {
    const kernels::ConstRows in = ops::read_rows(inputs);
    const kernels::Head head{in,   in.from(0, kDim), in.from(0, 2 * kDim), kLength, kLength, kDim,
                             true, dropout.mask()};
    Tensor results = ops::new_rows(kLength, 4 * kDim);
    const kernels::Rows out = ops::write_rows(results);
    kernels::attend(head, out.from(0, 3 * kDim), weights);
    kernels::attend_backward(head, weights, in.from(0, 3 * kDim),
                             {out, out.from(0, kDim), out.from(0, 2 * kDim)});
    return results;
  };
  std::vector<float> weights(kLength * kernels::weight_stride(kLength));
  on_every_instruction_set([&] { EXPECT_TRUE(run(nullptr).equal(run(weights.data()))); });
}

}  // namespace xtrain::test
