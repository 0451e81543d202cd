#include <gmock/gmock.h>

#include "xtrain/data/batch_slices.h"

namespace xtrain::test {

using testing::ElementsAre;
using testing::IsEmpty;

TEST(BatchSlices, BalanceTokensAndKeepEachPairWhole) {
  Batch batch;
  for (const Token length : {2, 9, 3, 4})
    batch.add(Tokens(length, length), Tokens(1, -length), length);
  const std::vector<Batch> slices = slice_batch(batch, 2);
  EXPECT_THAT(slices[0].sentence_ids, ElementsAre(9));
  EXPECT_THAT(slices[1].sentence_ids, ElementsAre(4, 3, 2));
  EXPECT_THAT(slices[1].src.ids, ElementsAre(4, 4, 4, 4, 3, 3, 3, 2, 2));
  EXPECT_THAT(slices[1].trg.ids, ElementsAre(-4, -3, -2));
  EXPECT_THAT(slice_batch(batch, 5).back().sentence_ids, IsEmpty());
}

}  // namespace xtrain::test
