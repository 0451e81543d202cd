#include "xtrain/train/tensorboard_log.h"
#include "test/support/scratch.h"

namespace xtrain::test {

TEST(TensorBoardLog, ForgetsWhatCameAfterTheSavedState) {
  const Scratch folder;
  StateTable saved;
  const auto run = [&](const char* kept, const char* lost) {
    TensorBoardLog board(folder / "tb", {});
    if (!saved.values.empty()) board.exchange(State::restoring_from(saved));
    board.start(0);
    if (kept != nullptr) {
      board.add("train", 1, {{kept, 1}});
      board.exchange(State::saving_to(saved));
    }
    board.add("train", 2, {{lost, 1}});
  };
  run("first", "lost");
  run(nullptr, "lost");
  run("second", "last");
  std::string all;
  for (const Path& file : files_in(folder / "tb")) all += read_file(file);
  EXPECT_THAT(all, AllOf(HasSubstr("train/first"), HasSubstr("train/second"),
                         HasSubstr("train/last"), Not(HasSubstr("lost"))));
}

TEST(TensorBoardLog, NeverUsesANameAgain) {
  const Scratch folder;
  Path last;
  for (int run = 0; run < 3; ++run) {
    TensorBoardLog(folder.path(), {}).start(0);
    ASSERT_EQ(files_in(folder.path()).size(), 1);
    EXPECT_GT(files_in(folder.path())[0], last);
    last = files_in(folder.path())[0];
  }
}

TEST(TensorBoardLog, ContinuesFilesThatWereNumberedFromOne) {
  const Scratch folder;
  const Path first = folder.write("events.out.tfevents.0000000001.xtrain", "kept, lost");
  StateTable saved{.values = {{"number", "1"}, {"size", "4"}}};
  TensorBoardLog board(folder.path(), {});
  board.exchange(State::restoring_from(saved));
  board.start(5);
  EXPECT_EQ(read_file(first), "kept");
  EXPECT_THAT(files_in(folder.path()), ElementsAre(first, testing::_));
}

}  // namespace xtrain::test
