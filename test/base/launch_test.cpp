#include "test/support/scratch.h"
#include "test/support/variables.h"
#include "xtrain/base/ranks.h"
#include "xtrain/base/threads.h"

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

TEST(Ranks, RefuseTasksThatMpiDoesNotConnect) {
  for (const char* name : {"PMI_SIZE", "SLURM_STEP_NUM_TASKS"}) {
    Variables variables;
    for (const char* other : {"OMPI_COMM_WORLD_SIZE", "PMIX_RANK", "PMI_RANK", "SLURM_PTY_PORT",
                              "PMI_SIZE", "SLURM_STEP_NUM_TASKS"}) {
      variables.set(other, std::nullopt);
    }
    variables.set(name, "1");
    EXPECT_EQ(join_ranks(), nullptr);
    variables.set(name, "4");
    EXPECT_THAT(error_of(join_ranks), AllOf(HasSubstr("4 tasks"), HasSubstr("--mpi=pmix")));
    variables.set("SLURM_PTY_PORT", "1");
    EXPECT_EQ(join_ranks(), nullptr);
  }
}

}  // namespace xtrain::test
