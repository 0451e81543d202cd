#include <csignal>

#include "test/recovery/ordeal.h"

namespace xtrain::test {
namespace {

// Leaves two states, and no results.
void run_until_the_final_evaluation(const Toy& toy) {
  ASSERT_EQ(Program(toy.path(), with_fault(ordeal(), "kill", 1, "toy.hyp")).wait().status,
            -SIGKILL);
  ASSERT_EQ(toy.states().size(), 2);
}

void cut_off(const Path& file) { resize_file(file, file_size(file) / 2); }

}  // namespace

TEST(FullDisk, NamesThePathAndLeavesTheRunWhole) {
  const Finished unbroken(ordeal());
  for (const char* file :
       {"state-000002", "weights.safetensors", ".ids", ".jsonl", "results.json"}) {
    const Toy toy;
    const int step = file == std::string_view("weights.safetensors") ? 7 : 2;
    const Outcome outcome =
        Program(toy.path(), with_fault(ordeal(), "full", step - 1, file)).wait();
    EXPECT_THAT(outcome, AllOf(exits(1, file), exits(1, "No space left on device")));
    ASSERT_THAT(xtrain(toy, ordeal()), exits(0));
    expect_same_end(toy, unbroken);
  }
}

TEST(FullDisk, InADevTaskIsNoMiss) {
  const Strings command = ordeal(
      {R"(train.dev_tasks.append=!AccuracyEvalTask {src_file: dev.src, ref_file: dev.trg, hyp_file: dev.hyp})"});
  const Toy toy;
  EXPECT_THAT(Program(toy.path(), with_fault(command, "full", 3, "dev.hyp")).wait(),
              exits(1, "No space left on device"));
  ASSERT_THAT(xtrain(toy, command), exits(0));
  expect_same_end(toy, Finished(command));
}

TEST(DamagedState, FallsBackToThePreviousOneAndSaysSo) {
  const Finished unbroken(ordeal());
  for (const auto damage :
       {cut_off, +[](const Path& file) { flip_bit(file, file_size(file) - 99); }}) {
    const Toy toy;
    run_until_the_final_evaluation(toy);
    damage(toy.states().back());
    EXPECT_THAT(xtrain(toy, ordeal()), exits(0, "falling back to the previous state"));
    expect_same_end(toy, unbroken);
  }
}

TEST(DamagedState, WithNoSoundOneLeftIsAnErrorThatKeepsTheModel) {
  const Toy toy;
  run_until_the_final_evaluation(toy);
  const std::string weights = toy.weights();
  for (const Path& state : toy.states()) cut_off(state);
  EXPECT_THAT(xtrain(toy, ordeal()), exits(1, "--overwrite"));
  EXPECT_TRUE(toy.weights() == weights);
}

TEST(DamagedModel, IsMadeAgainFromTheState) {
  const Finished toy(ordeal());
  const std::string weights = toy.weights();
  flip_bit(toy / "out/toy.mod.data/weights.safetensors", weights.size() - 1);
  EXPECT_THAT(xtrain(toy, ordeal()), exits(0, "making it again"));
  EXPECT_TRUE(toy.weights() == weights);
}

TEST(DamagedVocabulary, IsFoundOnResuming) {
  const Finished toy(toy_command());
  toy.write("out/toy.mod.data/model.src_reader.vocab.txt",
            "<s>\n</s>\nb\na\nc\nd\ne\nA\nB\nC\nD\nE\n<unk>\n");
  EXPECT_THAT(xtrain(toy, toy_command({"train.run_for_epochs=3"})),
              exits(2, "vocab.txt is damaged"));
}

}  // namespace xtrain::test
