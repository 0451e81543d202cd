#include "xtrain/base/files.h"

#include <sys/stat.h>

#include <fstream>
#include <thread>

#include "test/support/scratch.h"

namespace xtrain::test {

TEST(SaveFile, MakesFoldersAndLeavesNothingBeside) {
  const Scratch scratch;
  save_file(scratch / "a/b/file", "first");
  save_file(scratch / "a/b/file", "second");
  EXPECT_EQ(scratch.read("a/b/file"), "second");
  EXPECT_EQ(files_in(scratch / "a/b").size(), 1);
}

TEST(SaveFile, KeepsTheOldContentIfWritingFails) {
  const Scratch scratch;
  const Path path = scratch.write("file", "old");
  const auto fail_halfway = [](const File& file) {
    file.write("half");
    throw Error("no more");
  };
  EXPECT_THROW(save_file(path, fail_halfway), Error);
  EXPECT_EQ(read_file(path), "old");
  EXPECT_EQ(files_in(scratch.path()).size(), 1);
}

TEST(SaveFile, WritesThroughALink) {
  const Scratch scratch;
  std::filesystem::create_symlink(scratch.write("target", "old"), scratch / "link");
  save_file(scratch / "link", "new");
  EXPECT_TRUE(is_symlink(scratch / "link"));
  EXPECT_EQ(scratch.read("target"), "new");
}

TEST(SaveFile, NamesThePathAndTheSystemsError) {
  EXPECT_THAT(error_of<Error>([] { save_file("/dev/full", "bytes"); }),
              HasSubstr("cannot write /dev/full: No space left on device"));
}

TEST(OpenInput, ReadsANamedPipeMoreThanOnce) {
  const Scratch scratch;
  const Path pipe = scratch / "pipe";
  ASSERT_EQ(mkfifo(pipe.c_str(), 0600), 0);
  const std::jthread writer([&] { std::ofstream(pipe) << "once"; });
  EXPECT_EQ(read_file(pipe), "once");
  EXPECT_EQ(read_file(pipe), "once");
}

}  // namespace xtrain::test
