#include "test/data/data_components.h"
#include "xtrain/data/reader.h"
#include "xtrain/text/subwords.h"

namespace xtrain::test {
namespace {

std::string through(const Reader& reader, std::string_view line) {
  const Tokens ids = reader.encode(line);
  return reader.decode(TokenSpan(ids).first(ids.size() - 1));
}

}  // namespace

TEST(PlainTextReader, LooksWordsUpAndEndsTheSentence) {
  const auto reader =
      build_data<Reader>("!PlainTextReader {vocab: !Vocab {i2w: [<s>, </s>, a, b]}}");
  EXPECT_THAT(reader->encode(" b\ta  zebra </s> <s>"), ElementsAre(3, 2, 4, 4, 4, kEndToken));
  EXPECT_EQ(through(*reader, "b zebra"), "b <unk>");
}

TEST(PlainTextReader, WithoutAVocabReadsIds) {
  const auto reader = build_data<Reader>("!PlainTextReader {vocab_size: 10}");
  EXPECT_THAT(reader->encode("9 2"), ElementsAre(9, 2, kEndToken));
  EXPECT_THAT(error_of([&] { encode_line(*reader, "3 10", "ids.txt", 7); }),
              AllOf(HasSubstr("ids.txt:7:"), HasSubstr("got '10'")));
}

TEST(OutputProcessors, JoinTokens) {
  const auto joined = [](const std::string& processor, std::string_view line) {
    return through(*build_data<Reader>("!PlainTextReader {output_proc: " + processor +
                                       ", vocab: !Vocab {i2w: [<s>, </s>, a, __, ▁b, c@@]}}"),
                   line);
  };
  EXPECT_EQ(joined("join-char", "a a __ a"), "aa a");
  EXPECT_EQ(joined("join-piece", "▁b a ▁b"), "ba b");
  EXPECT_EQ(joined("join-bpe", "c@@ a c@@"), "ca c@@");
  EXPECT_EQ(joined("none", "a __"), "a __");
}

TEST(SubwordReaders, TakeRawTextThereAndBack) {
  const Scratch scratch;
  const Path text = scratch.write("text", repeat("the cat <s> sat on </s> the mat.\nA hat!\n", 20));
  const Path model = scratch.write("spm", learn_subwords(std::array{text}, {.vocab_size = 40}));
  for (const std::string& yaml :
       {"!SubwordReader {sample_train: true, alpha: 0.5, train_files: " + yaml_text(text) + "}",
        "!SentencePieceTextReader {sample_train: true, alpha: 0.5, model_file: " +
            yaml_text(model) + "}"}) {
    const auto reader = build_data<Reader>(yaml);
    const std::string line = "A cat </s> sat <s> on the hat.";
    EXPECT_EQ(through(*reader, line), line);

    const Tokens ids = reader->encode(line);
    const Tokens variant = reader->parts().token_augmenter->vary(ids, Random(1));
    EXPECT_EQ(variant, reader->parts().token_augmenter->vary(ids, Random(1)));
    EXPECT_NE(variant, reader->parts().token_augmenter->vary(ids, Random(2)));
    EXPECT_EQ(variant.back(), kEndToken);
    EXPECT_EQ(reader->decode(TokenSpan(variant).first(variant.size() - 1)), line);
  }
}

TEST(RamlTextReader, ReplacesAsManyWordsAsItsTemperatureSays) {
  const auto reader = build_data<Reader>("!RamlTextReader {tau: 0.693147}");
  reader->fit_to(100'000, "table");
  const Tokens ids = reader->encode("2 2 2");
  double replaced = 0;
  for (uint64_t seed = 0; seed < 20'000; ++seed) {
    const Tokens varied = reader->parts().token_augmenter->vary(ids, Random(seed));
    ASSERT_THAT(varied, ElementsAre(testing::Ge(2), testing::Ge(2), testing::Ge(2), kEndToken));
    replaced += 3 - static_cast<double>(std::ranges::count(varied, 2));
  }
  // n is 0 to 3 with weights 8, 4, 2 and 1, and each of 3 words goes with chance n / 4.
  EXPECT_NEAR(replaced / 20'000, 11.0 / 15 * 3 / 4, 0.02);
}

}  // namespace xtrain::test
