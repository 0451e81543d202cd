#include "xtrain/nn/listed_output.h"

#include <ATen/ops/tensor.h>

#include "test/nn/references.h"

namespace xtrain::test {

TEST(ListedOutput, IsTheSoftmaxOverEachRowsOwnList) {
  Random random(1);
  const Tensor weight = random_tensor({70, 9}, random);
  const Tensor bias = random_tensor({70}, random);
  const Tensor hidden = random_tensor({3, 9}, random);
  const std::vector<Tokens> lists{{1, 5, 69}, {0, 1, 40, 41}};
  const std::vector<int32_t> list_of_row{1, 0, 1};
  const auto check = [&] {
    const Tensor found = ops::ListedOutput(weight, bias, lists).log_probs(hidden, list_of_row);
    for (int64_t row = 0; row < 3; ++row) {
      const Tensor words = at::tensor(lists[list_of_row[row]]).to(at::kLong);
      const Tensor scores = weight.mv(hidden[row]).add(bias).index_select(0, words);
      EXPECT_TRUE(close_to(found[row].index_select(0, words), scores.log_softmax(0)));
      EXPECT_EQ(found[row].isneginf().sum().item<int64_t>(), 70 - words.numel());
    }
  };
  on_every_instruction_set(check);
  with_kernels(Kernels::aten, check);
}

}  // namespace xtrain::test
