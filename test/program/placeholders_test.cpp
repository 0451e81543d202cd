#include "test/support/program.h"

namespace xtrain::test {
namespace {

// Adds to the file itself, since what --set gives is text.
void give_placeholders(const Toy& toy, const std::string& placeholders) {
  std::string text = toy.read("toy.yaml");
  toy.write("toy.yaml",
            text.insert(text.find("  dropout"), "  placeholders: " + placeholders + "\n"));
}

}  // namespace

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
  cat <<END
  {TEXT}
  END
  {SHOW} {TEXT} | awk '{ if (1) {print}}'
  exit 3
)yaml");
  for (const std::string text :
       {"my  data", "a$(touch ran)`touch ran`", "it's \"so\"; *\\", "ẹ̀kọ́ & 中文\nEND"}) {
    EXPECT_THAT(xtrain(toy, toy_command() + Strings{"-D", "TEXT=" + text}), exits(1, "status 3"));
    EXPECT_EQ(toy.read("seen"), repeat(text + "\n", 8));
  }
  EXPECT_FALSE(exists(toy / "ran"));
}

}  // namespace xtrain::test
