#include "xtrain/train/tensorboard_log.h"
#include "test/support/scratch.h"

namespace xtrain::test {

TEST(TensorBoardLog, ForgetsWhatCameAfterTheSavedState) {
  const Scratch folder;
  StateTable saved;
  const auto run = [&](const char* kept, const char* lost) {
    TensorBoardLog board(folder / "tb", {});
    board.exchange(State::restoring_from(saved));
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

}  // namespace xtrain::test
