#include "xtrain/reports/run_page/locator.h"

#include "test/support/scratch.h"

namespace xtrain::test {
namespace {

TEST(Locator, FindsFilesFromTheModelsRealPlace) {
  const Scratch here;
  const Path log = here / "logs/a{b}.log";
  save_file(log, "");
  for (const std::string start : {"{EXP_DIR}/", "", "../out/", "/since/moved/"}) {
    const Locator locator("a", start + "models/{EXP}.mod", here / "models/a.mod");
    EXPECT_EQ(locator.locate(start + "logs/{EXP}{{b}}.log"), log) << start;
  }
}

TEST(Locator, FallsBackToTheWorkingDirectory) {
  const Scratch here;
  const Locator locator("a", "out/a.mod", here / "out/a.mod");
  EXPECT_EQ(locator.locate("data/test"), std::filesystem::current_path() / "data/test");
  EXPECT_EQ(locator.locate("/data/test"), "/data/test");
}

}  // namespace
}  // namespace xtrain::test
