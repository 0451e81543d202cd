#include "test/support/scratch.h"
#include "test/support/variables.h"
#include "xtrain/ranks/ranks.h"

namespace xtrain::test {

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
