#include "xtrain/nn/tensor_memory.h"

#include <ATen/ops/empty.h>
#include <c10/util/ScopeExit.h>
#include <gtest/gtest.h>

namespace xtrain::test {

TEST(TensorMemory, IsRefusedBeforeTheSystemRunsOut) {
  constexpr int64_t kMegabyte = 1 << 20;
  const auto restore = c10::make_scope_exit([] { limit_tensor_memory(); });
  size_t free = 200 * kMegabyte;
  limit_tensor_memory([&] { return free; });
  const auto fits = [](int64_t megabytes) {
    return fits_in_memory([&] { at::empty({megabytes * kMegabyte}, at::kByte); });
  };
  EXPECT_FALSE(fits(300));
  EXPECT_TRUE(fits(100));
  free = 0;  // What the process has held once is still its own.
  EXPECT_TRUE(fits(100));
  EXPECT_FALSE(fits(150));
}

}  // namespace xtrain::test
