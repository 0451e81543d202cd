#include "xtrain/base/process.h"

#include <sys/stat.h>

#include <optional>

#include "test/support/scratch.h"
#include "xtrain/base/strings.h"

namespace xtrain::test {

TEST(BackgroundCommand, ReportsTheExitStatusOrSignal) {
  EXPECT_EQ(BackgroundCommand("true").wait(), 0);
  EXPECT_EQ(BackgroundCommand("exit 3").wait(), 3);
  EXPECT_EQ(BackgroundCommand("kill -TERM $$").wait(), 128 + 15);
}

TEST(BackgroundCommand, TakesItsChildrenWithIt) {
  const Scratch scratch;
  const Path pipe = scratch / "pipe";
  ASSERT_EQ(mkfifo(pipe.c_str(), 0600), 0);
  std::optional<BackgroundCommand> command;
  command.emplace("sleep 1000 > '" + replace_all(pipe.string(), "'", "'\\''") + "' & wait");
  const File reader = File::open_for_reading(pipe);
  EXPECT_EQ(command->poll(), std::nullopt);
  command.reset();
  char byte = 0;
  EXPECT_EQ(reader.read_some(&byte, 1), 0);  // The pipe ends only when the sleeper has.
}

}  // namespace xtrain::test
