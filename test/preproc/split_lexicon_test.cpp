#include "xtrain/preproc/split_lexicon.h"

#include <map>

#include "test/support/scratch.h"
#include "xtrain/text/line_reader.h"

namespace xtrain::test {

TEST(SplitLexicon, KeepsAWordsPronunciationsInOneSplit) {
  const Scratch scratch;
  std::string lexicon = ";;; A comment\n";
  for (int i = 0; i < 20; ++i) lexicon += fmt::format("w{0} A {0}\nw{0}(2) B {0} # rare\n", i);
  SplitLexicon({{scratch.write("lexicon", lexicon)}, {scratch.path()}, 3, 5}).run(false);

  for (const auto& [split, count] :
       std::map<std::string, size_t>{{"train", 12}, {"dev", 3}, {"test", 5}}) {
    const std::vector<std::string> words = read_lines(scratch / (split + ".words"));
    const std::vector<std::string> phones = read_lines(scratch / (split + ".phones"));
    ASSERT_EQ(words.size(), 2 * count);
    for (size_t i = 0; i < words.size(); ++i) {
      EXPECT_EQ(words[i], words[i ^ 1]);
      EXPECT_EQ(phones.at(i), (i % 2 == 0 ? "A " : "B ") + words[i].substr(1));
    }
  }
}

}  // namespace xtrain::test
