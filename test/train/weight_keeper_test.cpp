#include "test/train/scripted.h"

namespace xtrain::test {
namespace {

Strings checkpoints_in(const Toy& toy) {
  Strings names;
  for (const Path& path : files_in(toy / "out/toy.mod.checkpoints")) names.push_back(path.stem());
  return names;
}

}  // namespace

TEST(KeepCheckpoints, KeepsTheLastOrTheBest) {
  const Strings common{"train.run_for_epochs=4", scripted("3, 1, 4, 2")};
  const Toy last;
  train(last, common + Strings{"train.keep_checkpoints=!KeepCheckpoints {count: 2}"});
  EXPECT_THAT(checkpoints_in(last), ElementsAre("step-000000018", "step-000000024"));
  const Toy best;
  train(best, common + Strings{"train.keep_checkpoints=!KeepCheckpoints {count: 2, which: best}"});
  EXPECT_THAT(checkpoints_in(best), ElementsAre("step-000000006", "step-000000018"));
}

TEST(KeepCheckpoints, MakesTheirMeanTheModel) {
  const Trace trace = train({"train.run_for_epochs=3",
                             "train.keep_checkpoints=!KeepCheckpoints {count: 2, average: true}"});
  const std::vector<Event> checkpoints = trace.of("checkpoint");
  EXPECT_TRUE(
      close_to(trace.final_weights(), checkpoints[1].weights.add(checkpoints[2].weights).div(2)));
}

TEST(MovingAverage, IsWhatIsSavedButNotWhatIsTrained) {
  const Trace trace = train({"train.ema_decay=0.4", scripted("1, 2")});
  Tensor average = trace.events[0].weights;
  for (const Event& update : trace.of("update")) {
    const auto t = static_cast<double>(update.progress.step);
    const double decay = std::min(0.4, (1 + t) / (10 + t));
    average = average.mul(decay).add(update.weights.mul(1 - decay));
  }
  EXPECT_TRUE(close_to(trace.final_weights(), average));
  EXPECT_TRUE(trace.of("update").back().weights.equal(train({}).of("update").back().weights));
}

}  // namespace xtrain::test
