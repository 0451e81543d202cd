// Every release must open what an earlier one stored. A new version of a format gets a new folder
// in test/fixtures; the old ones never change.
#include "test/support/program.h"

namespace xtrain::test {
namespace {

class StoredRun : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    copy(XTRAIN_SOURCE_DIR "/test/fixtures/" + GetParam(), folder.path(),
         std::filesystem::copy_options::recursive);
  }

  Scratch folder;
};

}  // namespace

INSTANTIATE_TEST_SUITE_P(, StoredRun, testing::Values("v1", "v1-lstm", "v1-pipeline", "v1-amr"));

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
  const auto loss_in = [&](const char* file) {
    return nlohmann::json::parse(folder.read(file))["scores"][0]["value"].get<double>();
  };
  EXPECT_NEAR(loss_in("out/tiny.mod.data/results.json"), loss_in("expected.json"), 1e-4);
}

}  // namespace xtrain::test
