#include "test/support/scratch.h"
#include "xtrain/config/describe.h"
#include "xtrain/config/resolve.h"
#include "xtrain/experiment/experiment.h"

namespace xtrain::test {

TEST(EveryComponent, HasHelpInWholeSentences) {
  const Registry registry = builtin_registry();
  for (const auto& [tag, type] : registry.types()) {
    EXPECT_THAT(type.help, testing::EndsWith(".")) << tag;
    for (const ArgInfo& arg : type.args) {
      EXPECT_THAT(arg.rules.help, testing::EndsWith(".")) << tag << "." << arg.rules.name;
      EXPECT_EQ(type.find_arg(arg.rules.name), &arg) << tag << " has twice " << arg.rules.name;
    }
  }
}

TEST(EveryComponent, HasDefaultsThatPassItsRulesAndSurviveWriting) {
  const Registry registry = builtin_registry();
  for (const auto& [tag, type] : registry.types()) {
    const auto resolved = [&](const std::string& yaml, Diagnostics& diagnostics) {
      Node root = parse_yaml(yaml);
      resolve(root, registry, {.built_in = {{"EXP", "e"}, {"EXP_DIR", "d"}}}, diagnostics);
      Loader(root, registry, diagnostics).load("it", type.interface);
      return write_yaml(root);
    };
    Diagnostics diagnostics;
    const std::string written = resolved("it: !" + tag + " {}", diagnostics);
    EXPECT_THAT(diagnostics.report(), AllOf(Not(HasSubstr(", got ")), Not(HasSubstr("unknown")),
                                            Not(HasSubstr("has no argument"))))
        << tag;
    EXPECT_EQ(resolved(written, diagnostics), written);
  }
}

TEST(ComponentReference, IsCurrent) {
  EXPECT_TRUE(read_file(XTRAIN_SOURCE_DIR "/docs/components.md") ==
              write_reference(builtin_registry()))
      << "run: build/bin/xtrain describe --markdown > docs/components.md";
}

}  // namespace xtrain::test
