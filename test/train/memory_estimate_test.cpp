#include "xtrain/train/memory_estimate.h"

#include "test/support/scratch.h"

namespace xtrain::test {

TEST(MemoryEstimate, CountsCopiesOfWhatLearnsAndPackedMatrices) {
  const auto frozen = std::make_shared<ParameterGroup>();
  frozen->freeze();
  frozen->keep_in_bfloat16();
  frozen->declare("words", {100, 16}, {});
  frozen->declare("map", {16, 16}, {}, 1);
  frozen->memory_notes() = {.output_weights = 1600, .advice = "trim it"};
  const auto learning = std::make_shared<ParameterGroup>();
  learning->declare("map", {32, 16}, {}, 1);
  for (const auto& group : {frozen, learning}) group->allocate_zeros();

  const MemoryEstimate estimate({{"frozen", frozen}, {"learning", learning}}, 4);
  EXPECT_EQ(estimate.weights, (2 * 1856) + (4 * 512));
  EXPECT_EQ(estimate.training, 4 * 4 * 512);
  EXPECT_EQ(estimate.evaluation, estimate.weights);
  EXPECT_NO_THROW(estimate.expect_to_fit(13'952));
  EXPECT_THAT(error_of([&] { estimate.expect_to_fit(13'951); }),
              HasSubstr("trim it, or choose a smaller model"));
}

}  // namespace xtrain::test
