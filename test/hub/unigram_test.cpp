#include "test/hub/tokenizing.h"

namespace xtrain::test {
namespace {

constexpr const char* kT5Json = R"({
  "normalizer": {"type": "Sequence", "normalizers": [
    {"type": "Precompiled", "precompiled_charsmap": null},
    {"type": "Replace", "pattern": {"Regex": " {2,}"}, "content": " "}]},
  "pre_tokenizer": {"type": "Metaspace", "replacement": "▁", "prepend_scheme": "always"},
  "model": {"unk_id": 2, "vocab": [["<pad>", 0], ["</s>", 0], ["<unk>", 0], ["▁", -1], ["a", -2],
                                   ["b", -2], ["▁a", -2], ["▁ab", -5], ["bb", -4]]}})";

}  // namespace

TEST(Unigram, FindsTheMostProbablePieces) {
  const auto tokenizer = tokenizer_of(patched(kT5Json), "t5");
  EXPECT_EQ(spelling(*tokenizer, "ab"), "▁a b");
  EXPECT_EQ(spelling(*tokenizer, "bb"), "▁ bb");  // A tie goes to the longer last piece.
  EXPECT_EQ(spelling(*tokenizer, " a\u3000\tb▁▁a "), "▁a ▁ b ▁ ▁a");
  EXPECT_EQ(spelling(*tokenizer, "axy中b z"), "▁a <unk> b ▁ <unk>");
  EXPECT_EQ(tokenizer->decode(Tokens{0, 6, 5, 3, 2, 8, 1, 99}), "ab bb");
}

TEST(Unigram, NumbersASentencepieceModelAsItsFamilyDoes) {
  const auto t5 = tokenizer_of(
      {{"spiece.model", sentencepiece_bytes({"<pad>", "</s>", "<unk>"}, {{"▁a", -1}, {"a", -1}})},
       {"tokenizer_config.json", R"({"extra_ids": 2})"}},
      "t5");
  EXPECT_THAT(t5->encode("aax<extra_id_0><extra_id_1>"), ElementsAre(3, 4, 2, 6, 5));
  EXPECT_EQ(t5->text_of(6), "");
  const auto xlmr =
      tokenizer_of({{"sentencepiece.bpe.model",
                     sentencepiece_bytes({"<unk>", "<s>", "</s>"}, {{"▁a", -1}, {"a", -1}})}},
                   "xlm-roberta");
  EXPECT_THAT(xlmr->encode("<s>aax<pad><mask>"), ElementsAre(0, 4, 5, 3, 1, 6));
}

TEST(Unigram, RefusesWhatItCannotDo) {
  const auto refusal = [](const char* patch) { return refusal_of(patched(kT5Json, patch), "t5"); };
  EXPECT_THAT(refusal(R"({"model": {"byte_fallback": true}})"), HasSubstr("'byte_fallback': true"));
  EXPECT_THAT(refusal(R"({"model": {"unk_id": 9}})"), HasSubstr("unk_id 9"));
  EXPECT_THAT(refusal(R"({"model": {"vocab": []}})"), HasSubstr("the vocabulary is empty"));
  EXPECT_THAT(refusal(R"({"pre_tokenizer": {"prepend_scheme": "never"}})"), HasSubstr("never"));
  EXPECT_THAT(
      refusal(R"({"normalizer": {"type": "Replace", "pattern": {"String": "a"}, "content": ""}})"),
      HasSubstr("Replace is supported only"));
}

}  // namespace xtrain::test
