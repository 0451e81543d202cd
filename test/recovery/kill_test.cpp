#include <atomic>
#include <csignal>
#include <cstdlib>
#include <thread>

#include "test/recovery/ordeal.h"
#include "xtrain/base/random.h"
#include "xtrain/base/stopwatch.h"
#include "xtrain/base/threads.h"

namespace xtrain::test {
namespace {

void expect_a_restart_and_a_later_best(const Toy& toy) {
  std::string verdicts;
  for (const nlohmann::json& record : toy.records("checkpoint")) {
    verdicts += record["verdict"].get<std::string>() + " ";
  }
  EXPECT_THAT(verdicts, testing::ContainsRegex("best .*restart .*best"));
}

}  // namespace

// From the first file of the run to results.json.
TEST(Kill, InsideEachStepOfEverySaveLosesNothing) {
  const Finished unbroken(ordeal());
  expect_a_restart_and_a_later_best(unbroken);
  std::atomic<int> steps = 0;
  run_on_threads(thread_count(), [&](size_t) {
    while (!HasFailure()) {
      const int step = ++steps;
      SCOPED_TRACE("killed at step " + std::to_string(step));
      const Toy toy;
      if (Program(toy.path(), with_fault(ordeal(), "kill", step)).wait().status != -SIGKILL) return;
      ASSERT_THAT(xtrain(toy, ordeal()), exits(0));
      expect_same_end(toy, unbroken);
    }
  });
  EXPECT_GT(steps, 80);
}

// XTRAIN_KILLS=200 makes it a long trial.
TEST(Kill, AtSeededMomentsLosesNothing) {
  const char* wanted = std::getenv("XTRAIN_KILLS");
  const Strings command =
      ordeal({"train.run_for_epochs=60", "train.dev_every=150", "train.save_every_minutes=0.0003"});
  const Stopwatch watch;
  const Finished unbroken(command);
  const std::chrono::duration<double> whole_run(watch.seconds());
  EXPECT_THAT(unbroken.read("out/toy.log"), HasSubstr("restarting from the best weights"));

  Random random(1);
  for (int left = wanted != nullptr ? std::stoi(wanted) : 10; left > 0 && !HasFailure();) {
    const Toy toy;
    Outcome outcome{-SIGKILL};
    for (++left; outcome.status == -SIGKILL; --left) {
      Program program(toy.path(), {command});
      program.await_log("\n");  // Loading the libraries is over.
      std::this_thread::sleep_for(whole_run * random.uniform() / 3);
      program.signal(SIGKILL);
      outcome = program.wait();
    }
    ASSERT_THAT(outcome, exits(0));
    expect_same_end(toy, unbroken);
  }
}

TEST(Kill, WhileAReloadCommandReplacesTheDataLosesNothing) {
  const Strings command = toy_command({"train.run_for_epochs=4", "train.reload_wait=true",
                                       "train.reload_command=sh reload.sh", "train.dev_every=20"});
  const auto prepare = [](const Toy& toy) {
    for (int epoch = 0; epoch < 4; ++epoch) toy.write_corpus(std::to_string(epoch), 40, 10 + epoch);
    toy.write("reload.sh", "cp $2.src train.src; cp $2.trg train.trg");
  };
  const Toy unbroken;
  prepare(unbroken);
  ASSERT_THAT(xtrain(unbroken, command), exits(0));

  const Toy toy;
  prepare(toy);
  int kills = 0;
  // Each process dies while it saves its second state.
  while (Program(toy.path(), with_fault(command, "kill", 7, "state-0")).wait().status == -SIGKILL) {
    toy.write("train.src", "half written");
    ASSERT_LT(++kills, 20);
  }
  EXPECT_GE(kills, 5);
  expect_same_end(toy, unbroken);
}

TEST(Signal, SavesAndExitsAndTheSameCommandGoesOn) {
  const Strings endless = ordeal(
      {"train.run_for_epochs=null", "train.run_for_steps=1000000", "train.dev_every=1000000"});
  const Toy toy;
  for (const int signal : {SIGINT, SIGTERM}) {
    Program program(toy.path(), {endless});
    program.await_log(" took ");
    program.signal(signal);
    ASSERT_THAT(program.wait(), exits(128 + signal, "the same command continues"));
  }
  const int reached = toy.records().back()["step"];
  const Strings to_the_end = endless + set({fmt::format("train.run_for_steps={}", reached + 5)});
  ASSERT_THAT(xtrain(toy, to_the_end), exits(0, "Resuming toy after"));
  expect_same_end(toy, Finished(to_the_end));
}

}  // namespace xtrain::test
