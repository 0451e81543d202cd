#include "xtrain/nn/parameters.h"

#include "test/support/scratch.h"
#include "test/support/tensors.h"
#include "xtrain/nn/ops.h"

namespace xtrain::test {

TEST(ParameterGroup, HoldsAlignedViewsOfOneBuffer) {
  ParameterGroup group;
  const Tensor first = group.declare("first", {3, 5}, {.centre = 2});
  const Tensor second = group.declare("second", {100}, {.spread = 0.5});
  group.allocate(Random(1));
  EXPECT_EQ(group.count_weights(), 115);
  EXPECT_EQ(reinterpret_cast<uintptr_t>(second.data_ptr()) % 64, 0);
  EXPECT_NEAR(second.abs().max().item<double>(), 0.48, 0.02);
  group.weights().mul_(2);
  EXPECT_EQ(first.sum().item<double>(), 60);
}

TEST(ParameterGroup, GradientsAddUpInTheFlatBuffer) {
  Random random(1);
  ParameterGroup group;
  const Tensor weight = group.declare("weight", {2, 3}, {});
  const Tensor adopted = random_tensor({4}, random);
  const Tensor before = adopted.clone();
  group.adopt("adopted", adopted);
  group.allocate(random);
  group.start_training();
  EXPECT_TRUE(adopted.equal(before));

  const Tensor x = random_tensor({1, 3}, random);
  for (int pass = 0; pass < 2; ++pass) ops::linear(x, weight).sum().add(adopted.sum()).backward();
  EXPECT_TRUE(close_to(group.gradients().narrow(0, 0, 6), x.repeat({1, 2}).flatten().mul(2)));
  EXPECT_EQ(group.gradients().narrow(0, 16, 4).sum().item<double>(), 8);
}

TEST(ParameterGroup, RefusesWeightsThatCannotFit) {
  EXPECT_THAT(error_of([] { ParameterGroup().declare("huge", {1 << 30, 1 << 30}, {}); }),
              HasSubstr("over the limit"));
}

}  // namespace xtrain::test
