#include <set>
#include "test/config/workshop.h"

namespace xtrain::test {
namespace {

std::pair<int, int> teeth_of_pair(const std::string& arguments) {
  const Machine built = machine("parts: !Pair " + arguments);
  const auto& pair = dynamic_cast<Pair&>(*built.parts[0]);
  return {dynamic_cast<Gear&>(*pair.left).args.teeth, dynamic_cast<Gear&>(*pair.right).args.teeth};
}

std::string label(const std::string& text, const Placeholders& defines = {}) {
  return *machine(
              "exp_global: !Globals {placeholders: {OUT: \"{EXP}/out\", LOOP: \"{LOOP}\"}}\n"
              "parts: !Gear {label: '" +
                  text + "'}",
              {.built_in = {{"EXP", "run"}, {"LOOP", "loop"}}, .defines = defines})
              .gear(0)
              .label;
}

}  // namespace

TEST(Sugar, KwargsBecomeArguments) {
  EXPECT_EQ(machine("parts: !Gear {kwargs: {teeth: 5}}").gear(0).teeth, 5);
  EXPECT_THAT(complaint("parts: !Gear {teeth: 4, kwargs: {teeth: 5}}"),
              HasSubstr("both directly and in kwargs"));
}

TEST(Sugar, RepeatMakesIndependentCopies) {
  const Machine built = machine("parts: !Repeat {times: 3, content: !Gear {}}");
  ASSERT_EQ(built.parts.size(), 3);
  EXPECT_NE(built.parts[0], built.parts[1]);
  EXPECT_THAT(complaint("parts: !Repeat {times: 99999999, content: !Gear {}}"),
              HasSubstr("past the limit"));
}

TEST(Ref, GivesTheSameObjectOrAValue) {
  const Machine built =
      machine("parts: [!Ref parts.1, !Gear {teeth: 3}, !Gear {teeth: !Ref {path: parts.0.teeth}}]");
  EXPECT_EQ(built.parts[0], built.parts[1]);
  EXPECT_EQ(built.gear(2).teeth, 3);
}

TEST(Ref, MayNameAnArgumentThatWasLeftOut) {
  EXPECT_EQ(machine("parts: [!Pair {}, !Ref parts.0.right]").gear(1).slip, 1);
}

TEST(Ref, ThatLeadsNowhereGivesItsDefault) {
  EXPECT_EQ(machine("parts: !Gear {teeth: !Ref {path: no.such, default: 7}}").gear(0).teeth, 7);
  EXPECT_THAT(complaint("parts: !Gear {teeth: !Ref exp_global.teth}"),
              HasSubstr("leads nowhere; did you mean 'teeth'?"));
}

TEST(Ref, CyclesAreRefused) {
  EXPECT_THAT(complaint("parts: [!Ref parts.1, !Ref parts.0]"), HasSubstr("a !Ref cycle"));
  EXPECT_THAT(complaint("parts: [!Pair {left: !Ref parts.0}]"), HasSubstr("a !Ref cycle"));
}

TEST(SharedWidths, OneWrittenValueFillsTheGroup) {
  EXPECT_EQ(teeth_of_pair("{}"), std::pair(12, 12));
  EXPECT_EQ(teeth_of_pair("{left: !Gear {teeth: 5}}"), std::pair(5, 5));
}

TEST(SharedWidths, SeveralValuesWarnAndStay) {
  EXPECT_THAT(log_of([] {
                EXPECT_EQ(teeth_of_pair("{left: !Gear {teeth: 5}, right: !Gear {teeth: 6}}"),
                          std::pair(5, 6));
              }),
              HasSubstr("parts.0.left.teeth is 5 and parts.0.right.teeth is 6"));
}

TEST(Placeholders, NestAndYieldToTheCommandLine) {
  EXPECT_EQ(label("{OUT}/{EXP}.mod"), "run/out/run.mod");
  EXPECT_EQ(label("{OUT}/{NEW}", {{"OUT", "there"}, {"NEW", "$a'b"}}), "there/$a'b");
}

TEST(Placeholders, LeaveAShellsBracesAlone) {
  EXPECT_EQ(label("{{EXP}}"), "{EXP}");
  EXPECT_EQ(label("echo ${HOME}/{EXP}"), "echo ${HOME}/run");
  EXPECT_EQ(label("awk {print}"), "awk {print}");
  EXPECT_EQ(label("{EXP} {print} {OUT}"), "run {print} run/out");
  EXPECT_EQ(label("find {} {a,b} { x {EXP}}"), "find {} {a,b} { x run}");
}

TEST(Placeholders, MisspeltOrEndlessOnesAreErrors) {
  EXPECT_THAT(error_of([] { label("{OUTT}"); }), HasSubstr("did you mean 'OUT'?"));
  EXPECT_THAT(error_of([] { label("{A}", {{"A", "{B}"}, {"B", "{A}"}}); }),
              HasSubstr("expands without end"));
}

TEST(Settings, ReachDefaultsListsAndTheTargetsOfRefs) {
  const Machine built =
      machine("parts: [!Pair {}, !Ref parts.0.left]",
              {.settings = {"parts.1.slip=0.25", "parts.append=!Gear {}", "exp_global.teeth=30"}});
  EXPECT_EQ(built.gear(1).slip, 0.25);
  EXPECT_EQ(built.gear(2).teeth, 30);
}

TEST(Settings, AreCheckedLikeTheFile) {
  EXPECT_THAT(complaint("parts: big", {.settings = {"parts.0.teth=1"}}),
              AllOf(HasSubstr("--set:1:9"), HasSubstr("did you mean 'teeth'?")));
  EXPECT_THAT(complaint("parts: big", {.settings = {"prats.0.teeth=1"}}),
              HasSubstr("did you mean 'parts'?"));
  EXPECT_THAT(complaint("parts: big", {.settings = {"parts"}}), HasSubstr("takes path=value"));
}

TEST(Ref, FindsAComponentByItsId) {
  const Machine built = machine("parts: [!Ref {name: it}, !Pair {right: !Gear {_xnmt_id: it}}]");
  EXPECT_EQ(built.parts[0], dynamic_cast<Pair&>(*built.parts[1]).right);
  EXPECT_THAT(complaint("parts: [!Ref {name: gaer}, !Gear {_xnmt_id: gear}]"),
              HasSubstr("did you mean 'gear'?"));
  EXPECT_THAT(complaint("parts: [&a !Gear {_xnmt_id: it}, *a]"), HasSubstr("used twice"));
}

TEST(RandomParam, IsAFunctionOfTheNameAndSharedByAliases) {
  const auto draw = [](int name) {
    const Machine built = machine(R"(parts:
        - !Gear {teeth: &n !RandomParam {values: [1, 2, 3]}}
        - !Gear {teeth: *n}
        - !RandomParam {values: [!Gear {teeth: 1}, !Gear {teeth: 2}, !Gear {teeth: 3}]})",
                                  {.built_in = {{"EXP", std::to_string(name)}}});
    EXPECT_EQ(built.gear(0).teeth, built.gear(1).teeth);
    return std::pair(built.gear(0).teeth, built.gear(2).teeth);
  };
  std::set<std::pair<int, int>> seen;
  for (int name = 0; name < 80; ++name) seen.insert(draw(name));
  EXPECT_EQ(seen.size(), 9);
  EXPECT_EQ(draw(7), draw(7));
  EXPECT_THAT(complaint("parts: !Gear {teeth: !RandomParam {values: []}}"),
              HasSubstr("needs a list"));
}

}  // namespace xtrain::test
