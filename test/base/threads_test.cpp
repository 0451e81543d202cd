#include "xtrain/base/threads.h"
#include "test/support/scratch.h"
#include "test/support/variables.h"

namespace xtrain::test {

TEST(Threads, AreLimitedByOpenMpsVariable) {
  Variables variables;
  variables.set("OMP_NUM_THREADS", std::nullopt);
  const int cpus = default_thread_count();
  EXPECT_EQ(default_thread_count(2), std::max(1, cpus / 2));
  for (const auto& [value, count] : std::map<std::string, int>{
           {"1", 1}, {"1,4", 1}, {"100000", cpus}, {"0", cpus}, {"many", cpus}, {"", cpus}}) {
    variables.set("OMP_NUM_THREADS", value);
    EXPECT_EQ(default_thread_count(), count) << value;
  }
}

}  // namespace xtrain::test
