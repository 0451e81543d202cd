#include "xtrain/annotators/passage_reader.h"

#include "test/support/scratch.h"
#include "test/support/typed_words.h"
#include "xtrain/annotators/conll_readers.h"
#include "xtrain/base/strings.h"
#include "xtrain/text/unicode.h"

namespace xtrain::test {

TEST(PassageReader, ReadsAnyScriptFoldedAndSpacedAsItsText) {
  const ConlluReader conllu({});
  const PassageReader reader(conllu, 100, Folding::plain);
  Random random(1);
  for (int trial = 0; trial < 200; ++trial) {
    std::string plain;
    std::string typed;
    std::string rows;
    for (int id = 1; id <= 4; ++id) {
      const TypedWord word = draw_typed_word(random);
      const char* space = id == 4 || random.below(2) == 0 ? "" : " ";
      plain += word.plain + space;
      typed += word.other + space;
      rows += fmt::format("\n{}\t{}{}", id, word.other, repeat("\t_", 8));
    }
    const std::string record = fmt::format("# text = {}{}", typed, rows);
    std::string text;
    for (const SurfaceToken& token : reader.tokens_of(reader.parse_passage(record).at(0)))
      text.append(token.form).append(token.space_after ? " " : "");
    ASSERT_EQ(trim(text), plain);
    ASSERT_EQ(reader.count_tokens(record), to_characters(plain).size() + 1) << "one is the end";
  }
}

}  // namespace xtrain::test
