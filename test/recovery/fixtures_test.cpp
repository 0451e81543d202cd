// Every release must open what an earlier one stored. A new version of a format gets a new folder
// in test/fixtures; the old ones never change.
#include "test/support/program.h"

namespace xtrain::test {
namespace {

void copy_fixture(const std::string& name, const Scratch& folder) {
  copy(XTRAIN_SOURCE_DIR "/test/fixtures/" + name, folder.path(),
       std::filesystem::copy_options::recursive);
}

double loss_in(const Scratch& folder, const std::string& results) {
  return nlohmann::json::parse(folder.read(results))["scores"][0]["value"].get<double>();
}

class StoredRun : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override { copy_fixture(GetParam(), folder); }

  Scratch folder;
};

}  // namespace

INSTANTIATE_TEST_SUITE_P(, StoredRun,
                         testing::Values("v1", "v1-lstm", "v1-pipeline", "v1-amr", "v1-encoder",
                                         "v1-seq2seq", "v1-spelling", "v1-bart", "v1-positions",
                                         "v2-records", "v1-transducer", "v1-lexical", "v1-treebank",
                                         "v1-brackets", "v2-frozen"));

TEST_P(StoredRun, PredictsAsItDid) {
  const Outcome outcome = xtrain(folder, {"predict", "out/tiny.mod", "-i", "text.src"});
  EXPECT_THAT(outcome, exits(0));
  EXPECT_EQ(outcome.out, folder.read("out/tiny.hyp"));
}

TEST_P(StoredRun, ReportsItsScores) {
  const Outcome outcome = xtrain(folder, {"tiny.yaml"});
  EXPECT_THAT(outcome, exits(0, "already finished"));
  EXPECT_THAT(outcome.out, HasSubstr("Loss"));
}

// expected.json holds the results of an unbroken run of the same length.
TEST_P(StoredRun, GoesOnAsItWouldHave) {
  const Outcome outcome = xtrain(folder, {"tiny.yaml", "--set", "train.run_for_steps=64"});
  ASSERT_THAT(outcome, exits(0, "Resuming tiny after 59 updates"));
  EXPECT_THAT(outcome.err, Not(HasSubstr("damaged")));
  EXPECT_NEAR(loss_in(folder, "out/tiny.mod.data/results.json"), loss_in(folder, "expected.json"),
              1e-4);
}

TEST(StoredSweep, GoesOnToAFurtherRungWithItsBestRun) {
  const Scratch folder;
  copy_fixture("v1-sweep", folder);
  const Outcome outcome = xtrain(folder, {"tiny.yaml", "--set", "sweep.rungs=[3, 5, 9]"});
  ASSERT_THAT(outcome, exits(0, "after 7 updates"));
  EXPECT_THAT(outcome.err, HasSubstr("tiny-alpha=0.001 is already finished"));
  EXPECT_NEAR(loss_in(folder, "out/tiny-alpha=0.05.mod.data/results.json"),
              loss_in(folder, "expected.json"), 1e-4);

  folder.write("out/tiny.rungs.json", R"({"format_version": 2})");
  EXPECT_THAT(xtrain(folder, {"tiny.yaml"}), exits(2, "tiny.rungs.json is from a later release"));
}

}  // namespace xtrain::test
