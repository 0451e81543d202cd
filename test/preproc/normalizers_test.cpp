#include "xtrain/preproc/normalizers.h"

#include <gtest/gtest.h>

namespace xtrain::test {

TEST(NormalizerRemovePunct, StripsEdgesOrEverything) {
  const std::string line = "«It's» — (well-fed)... $5!";
  EXPECT_EQ(NormalizerRemovePunct({}).rewrite(line), "It's well-fed $5");
  EXPECT_EQ(NormalizerRemovePunct({.remove_inside_word = true}).rewrite(line), "Its wellfed $5");
  EXPECT_EQ(NormalizerRemovePunct({true, "'«"}).rewrite(line), "«It's wellfed $5");
}

}  // namespace xtrain::test
