#include "test/hub/tokenizing.h"

namespace xtrain::test {
namespace {

constexpr const char* kBertVocab =
    "[PAD]\n[UNK]\n[CLS]\n[SEP]\nun\nuna\n##ble\n##able\ne\né\nE\n,\n$\n中\n##中\nσ\n##σ\n##e\n";

constexpr const char* kBertJson = R"({
  "normalizer": {"type": "BertNormalizer", "lowercase": false, "strip_accents": null},
  "pre_tokenizer": {"type": "BertPreTokenizer"},
  "model": {"unk_token": "[UNK]", "continuing_subword_prefix": "##",
            "vocab": {"[UNK]": 0, "[CLS]": 1, "[SEP]": 2, "a": 3, "A": 4, "##a": 5}}})";

std::string bert_spelling(std::string_view text, const std::string& config = "{}") {
  const hub::Files files{{"vocab.txt", kBertVocab}, {"tokenizer_config.json", config}};
  return spelling(*tokenizer_of(files, "bert"), text);
}

}  // namespace

TEST(WordPiece, TakesTheLongestPieceOrGivesUpOnTheWord) {
  EXPECT_EQ(bert_spelling("unable,unablex $un"), "una ##ble , [UNK] $ un");
  EXPECT_EQ(bert_spelling(repeat("e", 100)), "e" + repeat(" ##e", 99));
  EXPECT_EQ(bert_spelling(repeat("e", 101)), "[UNK]");
}

TEST(WordPiece, Normalizes) {
  EXPECT_EQ(bert_spelling("É e\u0301\u0323 ΣΣ"), "e e σ ##σ");
  EXPECT_EQ(bert_spelling("u\u200Bn\x1F\u00A0e\uFFFD\te"), "un e e");
  EXPECT_EQ(bert_spelling("e中"), "e 中");
  EXPECT_EQ(bert_spelling("e中", R"({"tokenize_chinese_chars": false})"), "e ##中");
  EXPECT_EQ(bert_spelling("É", R"({"strip_accents": false})"), "é");
  EXPECT_EQ(bert_spelling("E é", R"({"do_lower_case": false})"), "E é");
  EXPECT_EQ(bert_spelling("É", R"({"do_lower_case": false, "strip_accents": true})"), "E");
}

TEST(WordPiece, DecodesWithoutCleaningUp) {
  const auto tokenizer = tokenizer_of({{"vocab.txt", kBertVocab}}, "bert");
  EXPECT_EQ(tokenizer->decode(Tokens{2, 5, 6, 11, 8, 3}), "unable , e");
  EXPECT_EQ(tokenizer->text_of(5), " una");
  EXPECT_EQ(tokenizer->text_of(6), "ble");
}

TEST(WordPiece, LetsTheConfigOverruleTokenizerJson) {
  hub::Files files = patched(kBertJson);
  EXPECT_EQ(spelling(*tokenizer_of(files, "bert"), "Aa"), "A ##a");
  files["tokenizer_config.json"] = R"({"do_lower_case": true})";
  EXPECT_EQ(spelling(*tokenizer_of(files, "bert"), "Aa"), "a ##a");
  files["tokenizer_config.json"] = R"({"do_lower_case": "yes"})";
  EXPECT_EQ(refusal_of(files, "bert"),
            "org/m: tokenizer_config.json: 'do_lower_case' must be a boolean, not string");
}

TEST(WordPiece, RefusesWhatItCannotDo) {
  const auto refusal = [](const char* patch) {
    return refusal_of(patched(kBertJson, patch), "bert");
  };
  EXPECT_THAT(refusal(R"({"normalizer": {"type": "NFKC"}})"), HasSubstr("normalizer NFKC"));
  EXPECT_THAT(refusal(R"({"model": {"type": "WordLevel"}})"), HasSubstr("model WordLevel"));
  EXPECT_THAT(refusal(R"({"model": {"vocab": {"a": 4}}})"), HasSubstr("both have the id 4"));
  EXPECT_THAT(refusal(R"({"model": {"vocab": {"a": -1}}})"), HasSubstr("got -1"));
  EXPECT_EQ(refusal_of({{"vocab.txt", "[UNK]\n[CLS]\n"}}, "bert"),
            "org/m: vocab.txt: the vocabulary has no '[SEP]'");
}

}  // namespace xtrain::test
