#include "xtrain/pretrained/hub/character_map.h"

#include "test/hub/tokenizing.h"

namespace xtrain::test {

TEST(CharacterMap, WorksGraphemeByGrapheme) {
  const hub::CharacterMap map(
      compiled_rules({{"ﬁ", "fi"}, {"e\u0301", "é"}, {"ª", "a"}, {"\x01", ""}}));
  EXPECT_EQ(map.apply("ﬁe\u0301\x01x"), "fiéx");
  // A rule for the start of a short grapheme swallows the rest.
  EXPECT_EQ(map.apply("ª\u0301 e\u0301\u0323"), "a é");
  // From six bytes on, only single characters are looked up.
  EXPECT_EQ(map.apply("ª\u0301\u0301 e\u0301\u0301\u0301"), "a\u0301\u0301 e\u0301\u0301\u0301");
}

TEST(CharacterMap, ComesFromASentencepieceModel) {
  const std::string model =
      sentencepiece_bytes({"<pad>", "</s>", "<unk>"}, {{"▁a", -1}}, compiled_rules({{"A", "a"}}));
  EXPECT_EQ(spelling(*tokenizer_of({{"spiece.model", model}}, "t5"), "A"), "▁a");
}

TEST(CharacterMap, RefusesDamageOrSurvivesIt) {
  const std::string bytes = compiled_rules({{"a", "b"}});
  EXPECT_THAT(error_of([&] { hub::CharacterMap(bytes.substr(0, 99)); }), HasSubstr("cut short"));
  EXPECT_THAT(error_of([] { hub::CharacterMap::from_base64("a*"); }), HasSubstr("not in base64"));
  int refused = 0;
  for (size_t at = 0; at < bytes.size(); ++at) {
    std::string damaged = bytes;
    damaged[at] ^= 0x7F;
    refused += error_of([&] { hub::CharacterMap(damaged).apply("ab\x7F"); }).starts_with("the");
  }
  EXPECT_GT(refused, 0);
}

}  // namespace xtrain::test
