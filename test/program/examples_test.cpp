#include "test/support/program.h"

namespace xtrain::test {

// They are named by their full path, whose odd characters must stay text in the reload command.
TEST(NumberedExamples, RunWithoutWarningsAndLearn) {
  const Scratch scratch;
  const Path examples = Path(XTRAIN_SOURCE_DIR) / "examples";
  copy(examples / "data", scratch / "data");
  int count = 0;
  for (const Path& file : files_in(examples)) {
    if (std::isdigit(file.filename().c_str()[0]) == 0) continue;
    ++count;
    const Path own = scratch.write(file.filename().string(), read_file(file));
    const Outcome outcome = xtrain(scratch, {own, "--threads", "1"});
    ASSERT_THAT(outcome, exits(0)) << file;
    EXPECT_THAT(outcome.err, Not(HasSubstr("warning"))) << file;
    EXPECT_THAT(outcome.out, testing::ContainsRegex("(accuracy: |BLEU4: 0\\.)(100|[6-9][0-9])"))
        << file;
  }
  EXPECT_EQ(count, 12);
  for (const char* report :
       {"attention.html", "charcut.html", "compare-mt.txt", "oov-statistics.txt"}) {
    EXPECT_GT(file_size(scratch / "reports/reports" / report), 100) << report;
  }
}

}  // namespace xtrain::test
