#include "xtrain/store/results.h"

#include <gmock/gmock.h>

#include <cmath>

#include "test/support/scratch.h"

namespace xtrain::test {

TEST(StoredResults, ComeBackAsTheyWereSaved) {
  const Scratch folder;
  const ModelFiles files{folder / "m.mod"};
  EXPECT_FALSE(read_results(files));
  save_results(files, {.name = "èdè",
                       .scores = {{"wer", 0.25, false, "WER: 25%", "test"},
                                  {"loss", NAN, false, "Loss", ""}},
                       .updates = 7,
                       .dev_score = -2.5});
  const Results read = read_results(files).value();
  EXPECT_EQ(read.name, "èdè");
  EXPECT_EQ(read.updates, 7);
  EXPECT_EQ(read.dev_score, -2.5);
  EXPECT_EQ(read.scores.at(0).value, 0.25);
  EXPECT_EQ(read.scores.at(0).desc, "test");
  EXPECT_TRUE(std::isnan(read.scores.at(1).value));
}

// To take them for damaged would have the run evaluated again, and the file replaced.
TEST(StoredResults, OfALaterVersionAreRefused) {
  const Scratch folder;
  folder.write("m.mod.data/results.json", R"({"format_version": 2})");
  EXPECT_THAT(error_of([&] { read_results({folder / "m.mod"}); }),
              testing::HasSubstr("results.json is of version 2, which needs a later xtrain"));
}

TEST(StoredResults, ThatLackAFieldCountAsNone) {
  const Scratch folder;
  folder.write("m.mod.data/results.json",
               R"({"format_version": 1, "name": "m", "updates": 1, "scores": []})");
  EXPECT_FALSE(read_results({folder / "m.mod"}));
}

}  // namespace xtrain::test
