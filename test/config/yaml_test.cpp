#include "test/config/workshop.h"

namespace xtrain::test {

TEST(Yaml, AnAliasIsACopy) {
  const Machine built = machine("parts: [&one !Gear {teeth: 3}, *one]");
  EXPECT_EQ(built.gear(1).teeth, 3);
  EXPECT_NE(built.parts[0], built.parts[1]);
}

TEST(Yaml, MergesAreShallowAndLocalKeysWin) {
  const Machine built =
      machine("parts:\n- !Gear &a {teeth: 3, oiled: true}\n- !Gear {teeth: 4, <<: *a}");
  EXPECT_EQ(built.gear(1).teeth, 4);
  EXPECT_TRUE(built.gear(1).oiled);
}

TEST(Yaml, ARepeatedKeyWarnsAndTheLastWins) {
  EXPECT_THAT(
      log_of([] { EXPECT_EQ(machine("parts: !Gear {teeth: 3, teeth: 4}").gear(0).teeth, 4); }),
      HasSubstr("m.yaml:2:25: warning: 'teeth' is given twice"));
}

TEST(Yaml, ExplainsCommonSlips) {
  EXPECT_THAT(complaint("parts: !Gear\n\tteeth: 3\n"),
              AllOf(HasSubstr("m.yaml:3:"), HasSubstr("spaces, not tabs")));
  EXPECT_THAT(complaint("parts: !Gear\n  label: “a b”\n"),
              AllOf(HasSubstr("m.yaml:3:10"), HasSubstr("straight quotes")));
  EXPECT_THAT(complaint("parts: !Gear\n  label: {OUT}/a\n"), HasSubstr("needs quotes"));
}

TEST(Yaml, RefusesAQuoteThatSwallowsKeys) {
  for (const char* rest : {"", "  label: \"b\"\n", "  label: b\"\n"}) {
    EXPECT_THAT(
        complaint(std::string("parts:\n- !Gear\n  label: \"a\n- !Gear\n  teeth: 3\n") + rest),
        AllOf(HasSubstr("m.yaml:4:10"), HasSubstr("quote is not closed")));
  }
  EXPECT_THAT(complaint("parts: !Gear\n  label: 'it''s\n"), HasSubstr("quote is not closed"));
  EXPECT_EQ(machine("parts: !Gear\n  label: \"a \\\"\n    b: c\"\n").gear(0).label, "a \" b: c");
}

TEST(Yaml, NamesASpaceThatIsNone) {
  EXPECT_THAT(complaint("parts: !Gear\n  teeth:\u00A03\n"),
              AllOf(HasSubstr("m.yaml:3:9"), HasSubstr("no-break space")));
  EXPECT_THAT(complaint("parts: !Gear\n\u3000teeth: 3\n"), HasSubstr("ideographic space"));
  EXPECT_EQ(machine("parts: !Gear {label: a\u00A0b}").gear(0).label, "a\u00A0b");
}

TEST(Yaml, RefusesDeepNestingByTheLimit) {
  for (const std::string& deep : {repeat("[", 10'000) + repeat("]", 10'000), repeat("[", 1'000'000),
                                  "\n" + repeat("- ", 10'000) + "a"}) {
    EXPECT_THAT(complaint("_a: " + deep), HasSubstr("nested more than 64 deep"));
  }
}

TEST(Yaml, RefusesAliasesThatExpandPastTheLimit) {
  std::string body = "_0: &a0 [x, x]\n";
  for (int i = 1; i < 50; ++i) body += fmt::format("_{0}: &a{0} [*a{1}, *a{1}]\n", i, i - 1);
  EXPECT_THAT(complaint(body), HasSubstr("limit of 1000000 values"));
}

TEST(Yaml, WhatIsWrittenLoadsAsTheSameConfig) {
  const Overrides overrides{.built_in = {{"EXP", "name"}}};
  Diagnostics diagnostics;
  const std::string first = write_yaml(resolved(R"(parts:
- !Pair {left: !Gear {teeth: 3, label: "{EXP} {{a}}: #b"}}
- !Ref parts.0.left
- !Gear {label: "null"}
- !Gear {label: ""})",
                                                diagnostics, overrides));
  EXPECT_THAT(first, AllOf(HasSubstr("slip: 0.5"), HasSubstr("{EXP} {{a}}")));

  const std::string body = first.substr(first.find('\n') + 1);
  EXPECT_EQ(write_yaml(resolved(body, diagnostics, overrides)), first);
  const Machine built = machine(body, overrides);
  EXPECT_EQ(built.parts[1], dynamic_cast<Pair&>(*built.parts[0]).left);
  EXPECT_EQ(built.gear(1).label, "name {a}: #b");
  EXPECT_EQ(built.gear(2).label, "null");
  EXPECT_EQ(built.gear(3).label, "");
}

}  // namespace xtrain::test
