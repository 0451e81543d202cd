#include <set>

#include "test/support/program.h"
#include "xtrain/base/strings.h"

namespace xtrain::test {
namespace {

// Adds the names that a line of C++ sets: `name: ` in YAML, `.name=` in a setting, and `.name = `
// in a struct of arguments.
void add_names_set_in(std::string_view line, std::set<std::string>& names) {
  const auto is_of_name = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
  if (trim(line).starts_with("//")) return;
  for (size_t begin = 0, end = 0; end < line.size(); ++end) {
    if (is_of_name(line[end])) continue;
    const std::string_view rest = line.substr(end);
    const bool is_key = rest == ":" || rest.starts_with(": ");
    const bool is_field =
        begin > 0 && line[begin - 1] == '.' && (rest.starts_with('=') || rest.starts_with(" = "));
    if (is_key || is_field) names.emplace(line.substr(begin, end - begin));
    begin = end + 1;
  }
}

// Stored models state every argument and the fuzzers assert no effect, so neither counts.
std::set<std::string> names_set_in_tests() {
  std::set<std::string> names;
  for (const Path& folder : files_in(XTRAIN_SOURCE_DIR "/test")) {
    if (!is_directory(folder) || folder.filename() == "fixtures" || folder.filename() == "fuzz") {
      continue;
    }
    for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
      if (entry.path().extension() != ".cpp" && entry.path().extension() != ".h") continue;
      const std::string text = read_file(entry.path());
      for (const std::string_view line : split(text, '\n')) add_names_set_in(line, names);
    }
  }
  return names;
}

}  // namespace

TEST(EveryArgument, CountsAsSetOnlyWhereItGetsAValue) {
  std::set<std::string> names;
  add_names_set_in(R"(run("!T {k1: 1}", "a.k2=2", {.k3 = 3}, x.n1 == 1, n2::f, n3 = "n4");)",
                   names);
  add_names_set_in("  // n5: 5", names);
  EXPECT_THAT(names, ElementsAre("k1", "k2", "k3"));
}

TEST(EveryArgument, IsSetBySomeTest) {
  const std::set<std::string> tested = names_set_in_tests();
  const auto schema = nlohmann::json::parse(xtrain(Scratch(), {"schema"}).out);
  int arguments = 0;
  for (const auto& [tag, definition] : schema.at("definitions").items()) {
    if (!definition.contains("title") || !definition.contains("properties")) continue;
    for (const auto& [name, argument] : definition["properties"].items()) {
      // Older spellings and arguments that are only accepted have no description.
      if (!argument.contains("description")) continue;
      ++arguments;
      EXPECT_TRUE(tested.contains(name))
          << "no test sets " << name << " of !" << tag << "; test its effect in test/arguments";
    }
  }
  EXPECT_GT(arguments, 500);
}

}  // namespace xtrain::test
