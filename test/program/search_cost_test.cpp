#include "test/support/program.h"
#include "test/support/toy_pretrained.h"

namespace xtrain::test {
namespace {

void append_pair(const Toy& toy, size_t tokens) {
  toy.write("train.src", toy.read("train.src") + repeat("a ", tokens) + "\n");
  toy.write("train.trg", toy.read("train.trg") + repeat("A ", tokens) + "\n");
}

Outcome run_within(const Toy& toy, const Strings& arguments, size_t megabytes) {
  return Program(toy.path(), {arguments, "", {}, megabytes << 20}).wait();
}

}  // namespace

#ifndef XTRAIN_SANITIZED  // The sanitizers reserve terabytes.

// Its 24 maps of attention would take 1.5 GB.
TEST(LongPair, TrainsInModestMemory) {
  const Toy toy;
  append_pair(toy, 4000);
  const Strings settings{"model.heads=8", "train.run_for_epochs=1"};
  EXPECT_THAT(run_within(toy, toy_command(settings), 2000), exits(0, "Training on 49 pairs"));
}

TEST(LongPair, ThatCannotFitIsRefusedBeforeTraining) {
  const Toy toy;
  append_pair(toy, 4000);
  const Outcome outcome = run_within(toy, toy_command({"model.ff_dim=150000"}), 2000);
  EXPECT_THAT(outcome, exits(2, "train.src:49 and "));
  EXPECT_THAT(outcome.err,
              AllOf(HasSubstr("4001 and 4001 tokens"), Not(HasSubstr("Training toy"))));
}

#endif

}  // namespace xtrain::test
