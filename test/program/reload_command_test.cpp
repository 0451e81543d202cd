#include "test/support/program.h"

namespace xtrain::test {
namespace {

// After `--epoch N`, the corpus has 8 × (N + 1) pairs.
const std::string kGrowCorpus = R"(echo $2 >> calls
head -n $((8 * ($2 + 1))) train.src > part.src
head -n $((8 * ($2 + 1))) train.trg > part.trg
)";

Strings reloading(bool wait) {
  return toy_command({"train.src_file=part.src", "train.trg_file=part.trg",
                      "train.run_for_epochs=4", "train.reload_command=sh reload.sh",
                      fmt::format("train.reload_wait={}", wait)});
}

std::vector<int> checkpoint_steps(const Toy& toy) {
  std::vector<int> steps;
  for (const nlohmann::json& record : toy.records("checkpoint")) steps.push_back(record["step"]);
  return steps;
}

}  // namespace

TEST(ReloadCommand, MakesTheDataOfALaterEpoch) {
  const Toy toy;
  toy.write("reload.sh", kGrowCorpus);
  ASSERT_THAT(xtrain(toy, reloading(true)), exits(0));
  EXPECT_EQ(toy.read("calls"), "0\n1\n2\n3\n");
  EXPECT_THAT(checkpoint_steps(toy), ElementsAre(1, 2, 4, 7));
}

TEST(ReloadCommand, ThatIsStillRunningLeavesTheOldDataInUse) {
  const Toy toy;
  toy.write("reload.sh", kGrowCorpus + "[ $2 = 0 ] || { echo half > part.src; sleep 1000; }");
  EXPECT_THAT(xtrain(toy, reloading(false)), exits(0, "has not ended yet"));
  EXPECT_THAT(checkpoint_steps(toy), ElementsAre(1, 2, 3, 4));
}

TEST(ReloadCommand, ThatFailsEndsTheRunResumably) {
  const Toy unbroken;
  unbroken.write("reload.sh", kGrowCorpus);
  ASSERT_THAT(xtrain(unbroken, reloading(true)), exits(0));

  const Toy toy;
  toy.write("reload.sh", kGrowCorpus + "[ $2 != 2 ] || { rm part.src; exit 7; }");
  EXPECT_THAT(xtrain(toy, reloading(true)), exits(1, "failed with status 7"));
  toy.write("reload.sh", kGrowCorpus);
  EXPECT_THAT(xtrain(toy, reloading(true)), exits(0, "Resuming toy after 4 updates"));
  EXPECT_TRUE(toy.weights() == unbroken.weights());
}

TEST(ReloadCommand, TakesAPlaceholderAsTextWhateverQuotesItStandsIn) {
  const Toy toy;
  const std::string odd = R"(a b'c"d $HOME `x` <e;\)";
  ASSERT_THAT(
      xtrain(toy,
             toy_command({R"(train.reload_command=printf '%s\n' {X} "<{X}>" '({X})' > seen; true)",
                          "train.reload_wait=true"}) +
                 Strings{"-D", "X=" + odd}),
      exits(0));
  EXPECT_EQ(toy.read("seen"), fmt::format("{0}\n<{0}>\n({0})\n", odd));
}

TEST(ReloadCommand, LeavesNoScoreStandingForOtherDevData) {
  const Toy toy;
  toy.write("reload.sh", kGrowCorpus);
  toy.write_corpus("held", Toy::kDevPairs, 3);
  const Strings command = reloading(true) + set({"train.dev_tasks.0.ref_file=held.trg"});
  ASSERT_THAT(xtrain(toy, command), exits(0));
  toy.write_corpus("held", Toy::kDevPairs, 4);
  EXPECT_THAT(xtrain(toy, command), exits(0, "held.trg may have changed; checking its scores"));
}

}  // namespace xtrain::test
