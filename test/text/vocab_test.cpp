#include "xtrain/text/vocab.h"

#include "test/support/scratch.h"

namespace xtrain::test {
namespace {

Vocab vocab_in(const std::string& bytes, bool from_sentencepiece = false) {
  const Scratch scratch;
  Context context;
  return {{.vocab_file = InputFile{scratch.write("vocab", bytes)},
           .sentencepiece_vocab = from_sentencepiece},
          context};
}

}  // namespace

TEST(Vocab, NumbersWordsFromTwoAndPutsUnknownLast) {
  const Vocab vocab = vocab_in("\uFEFFcat \r\n\r\ndog");
  EXPECT_EQ(vocab.size(), 5);
  EXPECT_EQ(vocab.id("cat"), 2);
  EXPECT_EQ(vocab.word(3), "dog");
  for (const char* word : {"bird", "<s>", "</s>", "<unk>"}) EXPECT_EQ(vocab.id(word), 4);
}

TEST(Vocab, ReadsSentencepiecesFile) {
  const Vocab vocab = vocab_in("<unk>\t0\n<s>\t0\n</s>\t0\n▁a\t-1.5\n", true);
  EXPECT_EQ(vocab.size(), 4);
  EXPECT_EQ(vocab.id("▁a"), 2);
}

TEST(Vocab, NamesTheLineOfAMistake) {
  EXPECT_THAT(error_of([] { vocab_in("a\n<unk>\n"); }), HasSubstr("vocab:2: <unk> is added"));
  EXPECT_THAT(error_of([] { vocab_in("a 12\n"); }), HasSubstr("vocab:1: expected one word"));
  EXPECT_THAT(error_of([] { vocab_in("a\nb\na\n"); }),
              HasSubstr("vocab:3: 'a' is already on line 1"));
}

}  // namespace xtrain::test
