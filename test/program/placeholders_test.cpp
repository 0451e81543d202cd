#include "test/support/program.h"

namespace xtrain::test {
namespace {

Outcome check_with(const Toy& toy, const Strings& settings, const Strings& defines) {
  Strings command = Strings{"check", "toy.yaml"} + set(settings);
  for (const std::string& define : defines) command = command + Strings{"-D", define};
  return xtrain(toy, command);
}

// Adds to the file itself, since what --set gives is text.
void give_placeholders(const Toy& toy, const std::string& placeholders) {
  std::string text = toy.read("toy.yaml");
  toy.write("toy.yaml",
            text.insert(text.find("  dropout"), "  placeholders: " + placeholders + "\n"));
}

}  // namespace

TEST(Define, ThatNothingUsesIsAnError) {
  const Toy toy;
  give_placeholders(toy, "{SOURCE: train.src, SPARE: '{IDLE}', IDLE: 1}");
  const Strings uses{"train.src_file={SOURCE}"};
  EXPECT_THAT(check_with(toy, uses, {"SOURCE=train.trg"}), exits(0));
  EXPECT_THAT(check_with(toy, uses, {"SOUCRE=train.trg"}),
              AllOf(exits(2, "-D SOUCRE has no effect"), exits(2, "did you mean 'SOURCE'?")));
  EXPECT_THAT(check_with(toy, uses, {"IDLE=2"}), exits(2, "-D IDLE has no effect"));
}

TEST(Define, OfOwnTrainingDataNeedsOwnHeldOutSets) {
  const Toy toy;
  give_placeholders(toy, "{TRAIN: train.src, DEV: dev.src, TEST: dev.src}");
  const Strings uses{"train.src_file={TRAIN}", "train.dev_tasks.0.src_file={DEV}",
                     "evaluate.0.src_file={TEST}"};
  EXPECT_THAT(check_with(toy, uses, {"TRAIN=train.trg"}),
              AllOf(exits(2, "add -D DEV="), exits(2, "add -D TEST=")));
  EXPECT_THAT(check_with(toy, uses, {"TRAIN=train.trg", "DEV=dev.trg"}),
              exits(2, "TEST is still the default"));
  EXPECT_THAT(check_with(toy, uses, {"TRAIN=train.trg", "DEV=dev.trg", "TEST=dev.src"}), exits(0));
  EXPECT_THAT(check_with(toy, uses, {"TEST=dev.trg"}), exits(0));
}

TEST(Command, TakesAValueAsTextWhereverItStands) {
  const Toy toy;
  give_placeholders(toy, "{SHOW: \"printf '%s\\\\n'\"}");
  toy.write("toy.yaml", toy.read("toy.yaml") + R"yaml(initializer: |
  exec > seen  # Don't quote this.
  {SHOW} {TEXT}
  {SHOW} "{TEXT}"
  {SHOW} '{TEXT}'
  {SHOW} "$({SHOW} {TEXT})"
  {SHOW} "`{SHOW} {TEXT}`"
  case a in a) {SHOW} {TEXT};; esac
  {SHOW} "$(case a in a) {SHOW} '{TEXT}';; esac)"
  cat <<END
  {TEXT}
  $({SHOW} '{TEXT}')
  END
  {SHOW} {TEXT} | awk '{ if (1) {print}}'
  exit 3
)yaml");
  for (const std::string text :
       {"my  data", "a$(touch ran)`touch ran`", "it's \"so\"; *\\", "ẹ̀kọ́ & 中文\nEND"}) {
    EXPECT_THAT(xtrain(toy, toy_command() + Strings{"-D", "TEXT=" + text}), exits(1, "status 3"));
    EXPECT_EQ(toy.read("seen"), repeat(text + "\n", 10));
  }
  EXPECT_FALSE(exists(toy / "ran"));
}

}  // namespace xtrain::test
