#include <csignal>
#include <thread>
#include "test/support/program.h"
#include "xtrain/base/strings.h"

namespace xtrain::test {
namespace {

const std::string kToyGrid =
    "sweep=!Sweep {grid: {train.trainer.alpha: [0.01, 0.02], model.heads: [1, 2]}, seeds: [1, 2]}";
const Strings kTwoJobs{"--jobs", "2"};

std::map<std::string, std::string> all_weights(const Toy& toy) {
  std::map<std::string, std::string> weights;
  for (const Path& folder : files_in(toy / "out")) {
    if (folder.extension() == ".data")
      weights[folder.filename()] = read_file(folder / "weights.safetensors");
  }
  return weights;
}

// toy.yaml as a list: itself under each name, with these further lines.
void write_list(const Toy& toy, const std::vector<std::pair<std::string, std::string>>& experiments,
                const std::string& rest = "") {
  const std::string own = toy.read("toy.yaml");
  std::string list;
  for (const auto& [name, lines] : experiments) {
    const std::string named = replace_all(own, "name: toy", "name: " + name);
    list += fmt::format("- {}\n", replace_all(named + lines, "\n", "\n  "));
  }
  toy.write("toy.yaml", list + rest);
}

}  // namespace

TEST(Sweep, GivesTheSameWeightsInTurnAndSideBySideEvenIfInterrupted) {
  const Strings command = toy_command({kToyGrid, "train.run_for_epochs=6"});
  const Toy in_turn;
  const Outcome plain = xtrain(in_turn, command);
  ASSERT_THAT(plain, exits(0));
  EXPECT_THAT(plain.out,
              testing::MatchesRegex(
                  "Sweep toy\ntrain.trainer.alpha . model.heads . runs . updates . dev +. wer\n"
                  "(0.0[12] +. [12] +. 2 +. 36 +. -[0-9.]+ ± [^\n]+\n){4}Best run by dev score: "
                  "toy-alpha=[^\n]+\n"));
  EXPECT_THAT(
      in_turn.read("out/toy.csv"),
      testing::StartsWith("name,status,seed,train.trainer.alpha,model.heads,updates,dev,wer\n"
                          "toy-alpha=0.01-heads=1-seed=1,done,1,0.01,1,36,-"));
  EXPECT_EQ(all_weights(in_turn).size(), 8);

  const Toy toy;
  for (const auto& [signal, moment] :
       {std::pair(SIGINT, "heads=2-seed=1: Starting epoch 2"),
        std::pair(SIGKILL, "0.02-heads=1-seed=2: Starting epoch 2")}) {
    Program program(toy.path(), {command + kTwoJobs});
    program.await_log(moment);
    program.signal(signal);
    EXPECT_EQ(program.wait().status, signal == SIGINT ? 128 + SIGINT : -SIGKILL);
    std::this_thread::sleep_for(
        std::chrono::milliseconds(200));  // For the children of a killed one to die.
  }
  EXPECT_EQ(xtrain(toy, command + kTwoJobs).out, plain.out);
  EXPECT_TRUE(all_weights(toy) == all_weights(in_turn));
  EXPECT_THAT(toy.read("out/toy-alpha=0.02-heads=2-seed=2.log"), Not(HasSubstr("seed=1")));
}

TEST(Sweep, HalvingGoesOnWithTheBestAsAnUnbrokenRunWould) {
  const Toy toy;
  const Strings command = toy_command(
      {"sweep=!Sweep {grid: {train.trainer.alpha: [0, 0.01, 0.0001]}, rungs: [1, 2, 4]}"});
  const Outcome first = xtrain(toy, command + kTwoJobs);
  ASSERT_THAT(first, exits(0, "toy: 2 runs with train.run_for_epochs=2"));
  EXPECT_THAT(first.out,
              testing::ContainsRegex("\n0 +. 1 +. 6 .*\n0.01 +. 1 +. 24 .*\n0.0001 +. 1 +. 12 "));
  const Outcome again = xtrain(toy, command);
  EXPECT_EQ(again.out, first.out);
  EXPECT_THAT(again.err, Not(HasSubstr("Training")));
  const Toy unbroken;
  ASSERT_THAT(xtrain(unbroken, toy_command({"train.run_for_epochs=4"})), exits(0));
  EXPECT_TRUE(toy.read("out/toy-alpha=0.01.mod.data/weights.safetensors") == unbroken.weights());
}

TEST(Sweep, ReportsItsMistakesBeforeAnyRun) {
  const Toy toy;
  const auto refuses = [&](const Strings& settings, const std::string& message) {
    EXPECT_THAT(xtrain(toy, toy_command(settings)), exits(2, message));
  };
  refuses({"sweep=!Sweep {grid: {model.heads: [2, 3]}}"}, "must be a multiple of heads (3)");
  refuses({"sweep=!Sweep {grid: {model.head: [2]}}"}, "did you mean 'heads'?");
  refuses({"sweep=!Sweep {random: {model.heads: {log_uniform: [0, 1]}}, samples: 2}"}, "above 0");
  refuses({"sweep=!Sweep {rungs: [1, 2], rung_limit: model.layers}"}, "model.layers is no limit");
  refuses({kToyGrid, "exp_global.seed=3"}, "the sweep sets exp_global.seed");
  refuses({"sweep=!Sweep {seeds: [1, 1]}"}, "a seed is given twice");
  toy.write("toy.yaml",
            toy.read("toy.yaml") + "sweep: !Sweep\n  grid:\n    model.heads: [1, many]\n");
  refuses({}, fmt::format("toy.yaml:{}:22: error", std::ranges::count(toy.read("toy.yaml"), '\n')));
  EXPECT_FALSE(exists(toy / "out"));
}

TEST(Report, ShowsTheRunsOfASweepAndWhatDiffers) {
  const Toy toy;
  ASSERT_THAT(xtrain(toy, toy_command({"sweep=!Sweep {grid: {model.heads: [1, 2]}}"})), exits(0));
  ASSERT_THAT(xtrain(toy, {"report", "out", "-o", "page.html"}), exits(0, "2 runs"));
  for (const std::string part : {"toy-heads=1", "toy-heads=2", "model.heads", "<svg"}) {
    EXPECT_THAT(toy.read("page.html"), HasSubstr(part));
  }
  EXPECT_THAT(xtrain(toy, {"report", "nowhere", "-o", "page.html"}), exits(2, "nowhere"));
}

TEST(Scheduler, WaitsForAModelAndGoesOnPastAFailure) {
  for (const Strings& jobs : {Strings{}, Strings{"--jobs", "4"}}) {
    const Toy toy;
    write_list(toy, {{"bad", "initializer: exit 7"}, {"good", ""}},
               "- !LoadSerialized {name: orphan, filename: ./out/bad.mod}\n- !LoadSerialized "
               "{name: heir, filename: ./out/good.mod}\n");
    const Outcome outcome = xtrain(toy, toy_command() + jobs);
    EXPECT_THAT(outcome, exits(1, "initializer failed with status 7"));
    EXPECT_THAT(outcome.out,
                testing::ContainsRegex("bad +. Failed: [^\n]*status 7.*\ngood +. WER.*\norphan +. "
                                       "Failed: it reads what bad makes\nheir +. WER"));
  }
}

TEST(Scheduler, RunsInitializersOneAtATimeAndOnlyBeforeWork) {
  const Toy toy;
  const std::string lines =
      "initializer: echo in >> turns; sleep 0.2; [ -e train.src ] || cp kept train.src; echo out "
      ">> turns";
  rename(toy / "train.src", toy / "kept");
  write_list(toy, {{"a", lines}, {"b", lines}});
  for (int i = 0; i < 2; ++i) xtrain(toy, toy_command() + kTwoJobs);
  EXPECT_EQ(toy.read("turns"), "in\nout\nin\nout\n");
  EXPECT_EQ(all_weights(toy).size(), 2);
}

}  // namespace xtrain::test
