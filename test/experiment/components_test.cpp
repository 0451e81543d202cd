#include "test/support/scratch.h"
#include "xtrain/base/strings.h"
#include "xtrain/config/describe.h"
#include "xtrain/config/resolve.h"
#include "xtrain/experiment/experiment.h"

namespace xtrain::test {
namespace {

std::string missing(std::string_view tag, std::string_view argument) {
  return fmt::format("error: !{} needs the argument '{}'", tag, argument);
}

// What is wrong with a component that is given nothing, besides its required arguments.
std::multiset<std::string> further_problems(const std::string& tag) {
  if (tag == "AmrParser") {
    return {missing("AmrReader", "train_files"), missing("AmrSentenceReader", "train_files"),
            missing("DefaultTranslator", "src_reader"), missing("DefaultTranslator", "trg_reader")};
  }
  if (std::set<std::string>{"WordEncoder", "Tagger", "BiaffineParser", "TransitionParser",
                            "Lemmatizer", "ConstituencyParser", "SpanTagger"}
          .contains(tag)) {
    return {missing("CharacterEmbedder", "reader"), missing("ColumnEmbedder", "reader")};
  }
  if (tag.starts_with("WordSrc") || tag.starts_with("WordTrg"))
    return {"error: give exactly one of 'words_per_batch' and 'avg_batch_size'"};
  if (tag == "Vocab") return {"error: !Vocab takes exactly one of 'i2w' and 'vocab_file'"};
  return {};
}

std::multiset<std::string> problems_in(const Diagnostics& diagnostics) {
  std::multiset<std::string> problems;
  const std::string report = diagnostics.report();
  for (const std::string_view line : split(report, '\n')) {
    const size_t start = std::min(line.find("error: "), line.find("warning: "));
    if (start != std::string_view::npos) problems.emplace(line.substr(start));
  }
  return problems;
}

}  // namespace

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
    std::multiset<std::string> expected = further_problems(tag);
    for (const ArgInfo& arg : type.args) {
      if (arg.rules.required) expected.insert(missing(tag, arg.rules.name));
    }
    EXPECT_EQ(problems_in(diagnostics), expected) << tag;
    EXPECT_EQ(resolved(written, diagnostics), written);
  }
}

TEST(ComponentReference, IsCurrent) {
  EXPECT_TRUE(read_file(XTRAIN_SOURCE_DIR "/docs/components.md") ==
              write_reference(builtin_registry()))
      << "run: build/bin/xtrain describe --markdown > docs/components.md";
}

}  // namespace xtrain::test
