#include "xtrain/config/draft.h"

#include "test/config/workshop.h"

namespace xtrain::test {

TEST(Draft, BuildsWithDefaultsSharedWidthsAndSharing) {
  const Draft gear = draft<Gear>({.teeth = 5, .label = "x"});
  const Draft root = draft<Machine>({.parts = {draft<Pair>({.left = gear}), gear, draft<Gear>()}});
  const Machine built = *Context().build(load_component<Machine>(root.assemble(), workshop()));
  const auto& pair = dynamic_cast<Pair&>(*built.parts[0]);
  EXPECT_EQ(pair.left, built.parts[1]);
  EXPECT_EQ(built.gear(1).label, "x");
  EXPECT_EQ(dynamic_cast<Gear&>(*pair.right).args.teeth, 5);
  EXPECT_EQ(built.gear(2).teeth, Gear::Args().teeth);
}

TEST(Draft, IsCheckedLikeAFile) {
  EXPECT_THAT(
      error_of([] { load_component<Part>(draft<Gear>({.slip = 2}).assemble(), workshop()); }),
      HasSubstr("slip must be at most 1"));
}

}  // namespace xtrain::test
