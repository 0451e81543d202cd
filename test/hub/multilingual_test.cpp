#include "test/hub/tokenizing.h"

namespace xtrain::test {

using testing::Contains;
using testing::Pair;

TEST(CharacterPairs, MergeInTheOrderOfThePiecesAndFuseWhatIsUnknown) {
  const auto tokenizer = TinyFiles("nllb").tokenizer();
  EXPECT_EQ(spelling(*tokenizer, "ab  cab cd² 猫犬x "), "▁ab ▁c ab ▁c d 2 ▁ <unk> x ▁");
  EXPECT_EQ(tokenizer->decode(tokenizer->encode("fra_Latn ab cd")), "ab cd");
}

TEST(CharacterPairs, FollowTheMergesOfTokenizerJson) {
  const auto tokenizer = tokenizer_of(patched(R"({"pre_tokenizer": {"type": "Metaspace"},
      "added_tokens": [{"id": 9, "content": "bam_Latn", "special": true}],
      "model": {"type": "BPE", "merges": [["a", "b"], "▁ a"], "vocab":
          {"<s>": 0, "<pad>": 1, "</s>": 2, "<unk>": 3, "▁": 4, "a": 5, "b": 6, "▁a": 7, "ab": 8}}})"),
                                      "xlm-roberta");
  EXPECT_EQ(spelling(*tokenizer, "ab aa"), "▁ ab ▁a a");
}

// The ids are those of the transformers package, version 5.27, on the same files.
TEST(LanguageCodes, FollowThePieces) {
  const auto m2m = TinyFiles("m2m_100").tokenizer();
  EXPECT_THAT(m2m->languages(),
              AllOf(testing::SizeIs(100), Contains(Pair("en", 146)), Contains(Pair("fr", 152))));
  EXPECT_THAT(m2m->encode("ab cd"), ElementsAre(102, 104, 73));
  const auto mbart = TinyFiles("mbart").tokenizer();
  EXPECT_THAT(mbart->languages(), AllOf(testing::SizeIs(52), Contains(Pair("en_XX", 196)),
                                        Contains(Pair("fr_XX", 200))));
  EXPECT_THAT(mbart->encode("ab cd"), ElementsAre(163, 70, 165, 72));
  EXPECT_THAT(TinyFiles("nllb").tokenizer()->languages(),
              ElementsAre(Pair("eng_Latn", 128), Pair("fra_Latn", 129), Pair("wol_Latn", 130)));
  EXPECT_THAT(TinyFiles("bart").tokenizer()->languages(), ElementsAre());
}

TEST(LanguageCodes, InOtherPlacesAreRefused) {
  const auto error = [](const char* kind, const char* type, const char* config) {
    const Scratch scratch;
    write_tiny_tokenizer(scratch.path(), kind);
    scratch.write("tokenizer_config.json", config);
    return error_of([&] { hub::fetch_tokenizer_files({scratch.path(), "main"}, type); });
  };
  EXPECT_THAT(
      error("mbart", "mbart", "{}"),
      HasSubstr("is not given, but xtrain runs this type of model only with MBart50Tokenizer"));
  EXPECT_THAT(error("mbart", "mbart", R"({"tokenizer_class": "MBartTokenizer"})"),
              HasSubstr("is MBartTokenizer, but"));
  EXPECT_THAT(
      error("nllb", "m2m_100", R"({"tokenizer_class": "NllbTokenizer", "legacy_behaviour": true})"),
      HasSubstr("legacy_behaviour"));
}

TEST(Bytes, AreTheirNumbersPlusThree) {
  const auto tokenizer = TinyFiles("byt5").tokenizer();
  EXPECT_THAT(tokenizer->encode("a ɛ</s>"), ElementsAre(100, 35, 0xC9 + 3, 0x9B + 3, 1));
  EXPECT_EQ(tokenizer->decode(Tokens{100, 259, 0xC9 + 3, 0x9B + 3}), "aɛ");
  EXPECT_EQ(tokenizer->size(), 384);
}

TEST(Camembert, HasFourIdsBeforeThoseOfSentencepiece) {
  const auto tokenizer = TinyFiles("camembert").tokenizer();
  EXPECT_THAT((Tokens{tokenizer->unknown(), tokenizer->opening().value(), tokenizer->closing()}),
              ElementsAre(3, 5, 6));
  EXPECT_EQ(tokenizer->piece(7), "▁");
}

TEST(ModernBert, ReadsTextInNfc) {
  const auto tokenizer = TinyFiles("modernbert").tokenizer();
  EXPECT_EQ(tokenizer->encode("e\u0301"), tokenizer->encode("\u00E9"));
}

}  // namespace xtrain::test
