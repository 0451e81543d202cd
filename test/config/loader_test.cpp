#include "test/config/workshop.h"

namespace xtrain::test {

TEST(Loader, TakesTheValueElseTheGlobalElseTheDefault) {
  const Machine built =
      machine("exp_global: !Globals {teeth: 20}\nparts: [!Gear {teeth: 3}, !Gear {}]");
  EXPECT_EQ(built.gear(0).teeth, 3);
  EXPECT_EQ(built.gear(1).teeth, 20);
  EXPECT_EQ(built.gear(1).slip, 0.5);
  EXPECT_EQ(machine("parts: !Gear {}").gear(0).teeth, 12);
}

TEST(Loader, ReadsScalarsAsPeopleMeanThem) {
  const Gear::Args gear =
      machine("parts: !Gear {teeth: 1_000, slip: 1e-3, oiled: Yes, finish: gloss, label: no}")
          .gear(0);
  EXPECT_EQ(gear.teeth, 1000);
  EXPECT_EQ(gear.slip, 0.001);
  EXPECT_TRUE(gear.oiled);
  EXPECT_EQ(gear.finish, Finish::gloss);
  EXPECT_EQ(gear.label, "no");
  EXPECT_EQ(machine("parts: !Gear {label: ~, _note: anything}").gear(0).label, std::nullopt);
}

TEST(Loader, SpellsOutShortNames) {
  EXPECT_EQ(machine("parts: big, big").gear(1).teeth, 99);
  EXPECT_THAT(complaint("parts: bog"), HasSubstr("did you mean 'big'?"));
}

TEST(Loader, ReportsEveryErrorWithItsPlace) {
  EXPECT_EQ(complaint("parts:\n- !Gear\n  slipp: 0.5\n  teeth: 0\n- !Gaer {}\n"),
            R"(m.yaml:4:3: error: !Gear has no argument 'slipp'
   4 |   slipp: 0.5
     |   ^~~~~ did you mean 'slip'?
m.yaml:5:10: error: parts.0.teeth must be at least 1, got 0
   5 |   teeth: 0
     |          ^
m.yaml:6:3: error: unknown tag !Gaer
   6 | - !Gaer {}
     |   ^~~~~ did you mean 'Gear'?
3 errors. To list the arguments: xtrain describe Gear)");
}

TEST(Loader, SaysWhatWasExpected) {
  for (const auto& [body, message] : std::vector<std::pair<std::string, std::string>>{
           {"parts: !Gear {teeth: 1.5}", "must be a whole number, got '1.5'"},
           {"parts: !Gear {teeth: 9999999999}", "must be within"},
           {"parts: !Gear {slip: .nan}", "must be a number"},
           {"parts: !Gear {slip: 0}", "must be above 0"},
           {"parts: !Gear {oiled: 2}", "must be true or false"},
           {"parts: !Gear {finish: glos}", "did you mean 'gloss'?"},
           {"parts: !Gear {label: {OUT}}", "needs quotes"},
           {"parts: !Gear [1]", "takes a mapping"},
           {"parts: !Globals {}", "must be a part, but !Globals is a set of globals"},
           {"parts: {teeth: 2}", "write a tag"},
           {"parts: []", "needs the argument 'parts'"}}) {
    EXPECT_THAT(complaint(body), HasSubstr(message)) << body;
  }
}

TEST(Registry, NamesBothOwnersOfATag) {
  Registry registry;
  registry.add<Gear>();
  EXPECT_THAT(error_of<Error>([&] { registry.add<Gear>(); }),
              HasSubstr("by xtrain::test::Gear and by xtrain::test::Gear"));
}

}  // namespace xtrain::test
