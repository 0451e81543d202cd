#include "xtrain/base/strings.h"

#include "test/support/scratch.h"

namespace xtrain::test {

TEST(Suggest, FindsSlipsAndParts) {
  const std::vector<std::string> keys{"lr_decay", "lr_decay_times", "run_for_epochs", "dim"};
  EXPECT_EQ(suggest("lr_decy", keys), "did you mean 'lr_decay'?");
  EXPECT_EQ(suggest("dmi", keys), "did you mean 'dim'?");
  EXPECT_EQ(suggest("epochs", keys), "did you mean 'run_for_epochs'?");
  EXPECT_EQ(suggest("batcher", keys), "");
}

TEST(Strings, SplitKeepsEmptyParts) {
  EXPECT_THAT(split("a..b.", '.'), ElementsAre("a", "", "b", ""));
}

TEST(Strings, ANumberMustBeTheWholeTextAndFit) {
  EXPECT_EQ(parse_number<int>("-12"), -12);
  EXPECT_EQ(parse_number<int>("12x"), std::nullopt);
  EXPECT_EQ(parse_number<int>("99999999999"), std::nullopt);
}

TEST(Strings, FormatsDurations) { EXPECT_EQ(format_duration(3722.6), "1:02:03"); }

}  // namespace xtrain::test
