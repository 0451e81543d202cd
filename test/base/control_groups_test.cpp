#include "xtrain/base/control_groups.h"

#include "test/support/scratch.h"

namespace xtrain::test {

TEST(CpuQuota, IsTheLeastOfTheGroupAndThoseAboveIt) {
  const Scratch folder;
  const Path membership = folder.write("own", "0::/jobs/7\n");
  EXPECT_EQ(cpu_quota(membership, folder.path()), std::nullopt);
  folder.write("jobs/7/cpu.max", "max 100000\n");
  EXPECT_EQ(cpu_quota(membership, folder.path()), std::nullopt);
  folder.write("cpu.max", "800000 100000\n");
  folder.write("jobs/cpu.max", "125000 50000\n");
  EXPECT_EQ(cpu_quota(membership, folder.path()), 2.5);
}

TEST(CpuQuota, IsReadFromVersionOneToo) {
  const Scratch folder;
  const Path membership = folder.write("own", "5:memory:/docker/a\n4:cpu,cpuacct:/docker/a\n");
  folder.write("cpu,cpuacct/cpu.cfs_period_us", "100000\n");
  folder.write("cpu,cpuacct/cpu.cfs_quota_us", "-1\n");
  EXPECT_EQ(cpu_quota(membership, folder.path()), std::nullopt);
  folder.write("cpu,cpuacct/cpu.cfs_quota_us", "300000\n");
  EXPECT_EQ(cpu_quota(membership, folder.path()), 3);
}

TEST(MemoryLimit, IsFoundBelowTheRoot) {
  const Scratch folder;
  const Path membership = folder.write("own", "4:memory:/slurm/7\n0::/job/step\n");
  folder.write("job/step/memory.max", "max\n");
  EXPECT_EQ(memory_limit(membership, folder.path()), std::nullopt);
  folder.write("job/memory.max", "8589934592\n");
  EXPECT_EQ(memory_limit(membership, folder.path()), 8589934592);
  folder.write("memory/slurm/memory.limit_in_bytes", "4096\n");
  EXPECT_EQ(memory_limit(membership, folder.path()), 4096);
}

}  // namespace xtrain::test
