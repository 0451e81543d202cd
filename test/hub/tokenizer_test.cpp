#include "test/hub/tokenizing.h"

namespace xtrain::test {

class EveryTokenizer : public testing::TestWithParam<const char*> {
 protected:
  const hub::Files files = tiny_files(GetParam());
  const std::unique_ptr<hub::Tokenizer> tokenizer = tokenizer_of(files, GetParam());
};

INSTANTIATE_TEST_SUITE_P(Types, EveryTokenizer,
                         testing::Values("bert", "roberta", "bart", "xlm-roberta", "t5", "marian"));

TEST_P(EveryTokenizer, GivesBackWhatItWasGiven) {
  const std::string text = "The 2 quick foxes , JUMPING ~";
  Tokens ids = tokenizer->encode(text);
  ids.push_back(tokenizer->closing());
  ids.insert(ids.begin(), tokenizer->opening().value_or(tokenizer->unknown()));
  EXPECT_EQ(tokenizer->decode(ids), text);
  EXPECT_LE(tokenizer->size(), 300);

  std::string word;
  for (const Token id : tokenizer->encode_word("fox")) word += tokenizer->text_of(id);
  EXPECT_EQ(word, " fox");
  EXPECT_TRUE(tokenizer->encode("").empty());
  EXPECT_TRUE(tokenizer->encode_word("").empty());
}

TEST_P(EveryTokenizer, CopesWithLongAndBrokenText) {
  for (const char* unit : {"a", "\u0301\u0323", " ", "<", "\x80", "\xE2\x96"}) {
    for (const Token id : tokenizer->encode(repeat(unit, 10'000))) {
      ASSERT_TRUE(id >= 0 && id < tokenizer->size());
    }
  }
}

TEST_P(EveryTokenizer, NamesADamagedFile) {
  for (const auto& [name, bytes] : files) {
    if (name == "target.spm") continue;
    hub::Files damaged = files;
    damaged[name] = bytes.substr(0, bytes.size() / 2) + "\xFF";
    EXPECT_THAT(refusal_of(damaged, GetParam()), HasSubstr("org/m: " + name));
  }
  EXPECT_THAT(refusal_of({}, GetParam()), HasSubstr("org/m has no "));
}

TEST(Tokenizer, KnowsTheTokensThatFrameASentence) {
  const auto frame = [](const char* type) {
    const auto tokenizer = tokenizer_of(tiny_files(type), type);
    return Tokens{tokenizer->opening().value_or(-1), tokenizer->closing(), tokenizer->unknown()};
  };
  EXPECT_THAT(frame("bert"), ElementsAre(2, 3, 1));
  EXPECT_THAT(frame("bart"), ElementsAre(0, 2, 3));
  EXPECT_THAT(frame("xlm-roberta"), ElementsAre(0, 2, 3));
  EXPECT_THAT(frame("t5"), ElementsAre(-1, 1, 2));
  EXPECT_THAT(frame("marian"), ElementsAre(-1, 0, 1));
  EXPECT_THAT(refusal_of({}, "gpt2"), HasSubstr("the model_type 'gpt2', which xtrain cannot run"));
}

TEST(Tokenizer, FindsAddedTokens) {
  hub::Files files = tiny_files("roberta");
  files["tokenizer_config.json"] = R"({"added_tokens_decoder": {
    "286": {"content": "<mask>", "special": true, "lstrip": true},
    "287": {"content": "<r>", "rstrip": true}, "288": {"content": "<r>>"},
    "290": {"content": "AB", "single_word": true}}})";
  const auto tokenizer = tokenizer_of(files, "roberta");
  EXPECT_EQ(spelling(*tokenizer, "a \t<mask> b </s>"), "a <mask> Ġb Ġ </s>");
  EXPECT_EQ(spelling(*tokenizer, "<r>  b<r>> b"), "<r> b <r>> Ġb");
  EXPECT_EQ(spelling(*tokenizer, "AB,ABC"), "AB , A B C");
  EXPECT_EQ(tokenizer->size(), 291);
  EXPECT_EQ(tokenizer->decode(Tokens{286, 287, 289, 290}), "<r>AB");
}

TEST(Tokenizer, NormalizesOrdinaryAddedTokensButNotSpecialOnes) {
  const auto tokenizer = tokenizer_of({{"vocab.txt", "[UNK]\n<c>\n[SEP]\na\n"},
                                       {"special_tokens_map.json", R"({"cls_token": "<c>"})"},
                                       {"added_tokens.json", R"({"New": 4})"}},
                                      "bert");
  EXPECT_THAT(tokenizer->encode("aNEW[SEP]<C>"), ElementsAre(3, 4, 2, 0, 0, 0));
  EXPECT_EQ(tokenizer->opening(), 1);
  EXPECT_EQ(tokenizer->decode(Tokens{1, 3, 4}), "a New");
}

TEST(Tokenizer, SplitsEachOfMariansLanguagesInItsOwnWay) {
  hub::Files files{{"source.spm", sentencepiece_bytes({"<unk>"}, {{"▁ab", -1}, {"c", -1}})},
                   {"target.spm", sentencepiece_bytes({"<unk>"}, {{"▁a", -1}, {"b", -1}})},
                   {"vocab.json", R"({"</s>":0, "<unk>":1, ">>de<<":2, "b":3, "▁a":4, "▁ab":5})"}};
  EXPECT_THAT(tokenizer_of(files, "marian")->encode(">>de<< abc</s>"), ElementsAre(2, 5, 1, 0));
  EXPECT_THAT(hub::make_tokenizer(files, "marian", hub::Side::target, "m")->encode("ab"),
              ElementsAre(4, 3));
  files["tokenizer_config.json"] = R"({"separate_vocabs": true})";
  EXPECT_THAT(refusal_of(files, "marian"), HasSubstr("'separate_vocabs': true is not supported"));
}

TEST(Tokenizer, ChecksTheTagOfMariansTargetLanguage) {
  const hub::Files files{
      {"source.spm", sentencepiece_bytes({"<unk>"}, {{"▁a", -1}})},
      {"vocab.json", R"({"</s>":0, "<unk>":1, ">>fr<<":2, ">>de<<":3, "▁a":4})"}};
  const auto tokenizer = tokenizer_of(files, "marian");
  EXPECT_EQ(log_of([&] { EXPECT_THAT(tokenizer->encode(">>fr<< a"), ElementsAre(2, 4)); }), "");
  EXPECT_EQ(error_of([&] { tokenizer->encode(">>fra<< a"); }),
            "org/m has no target language '>>fra<<'. Its tags are >>de<< >>fr<<");
  EXPECT_THAT(log_of([&] { tokenizer->encode("a"); }), HasSubstr("does not say which"));
  EXPECT_EQ(log_of([&] { tokenizer->encode("a"); }), "");
}

TEST(Tokenizer, RefusesAnotherClassWhereverItIsNamed) {
  for (const std::string name : {"config.json", "tokenizer_config.json"}) {
    const Scratch scratch;
    scratch.write("vocab.txt", "[UNK]\n[CLS]\n[SEP]\n");
    scratch.write(name, R"({"tokenizer_class": "BertJapaneseTokenizer"})");
    EXPECT_THAT(error_of([&] { hub::fetch_tokenizer_files({scratch.path(), "main"}, "bert"); }),
                HasSubstr(": " + name + ": the tokenizer_class BertJapaneseTokenizer is not"));
  }
}

TEST(Tokenizer, RefusesOtherTokensAroundAText) {
  const auto error = [](const std::string& step, const char* type) {
    const Scratch scratch;
    scratch.write("tokenizer.json", R"({"post_processor": )" + step + "}");
    return error_of([&] { hub::fetch_tokenizer_files({scratch.path(), "main"}, type); });
  };
  const std::string both =
      R"({"type": "RobertaProcessing", "cls": ["<s>", 0], "sep": ["</s>", 2]})";
  const std::string end = R"({"type": "TemplateProcessing",
      "single": [{"Sequence": {"id": "A"}}, {"SpecialToken": {"id": "end"}}],
      "special_tokens": {"end": {"tokens": ["</s>"]}}})";
  EXPECT_EQ(
      error(R"({"type": "Sequence", "processors": [{"type": "ByteLevel"}, )" + both + "]}", "bart"),
      "(nothing was thrown)");
  EXPECT_EQ(error(end, "t5"), "(nothing was thrown)");
  EXPECT_THAT(error(end, "bart"),
              HasSubstr("as '$A </s>', but xtrain runs bart only with '<s> $A </s>'"));
  EXPECT_THAT(error(both, "t5"), HasSubstr("tokenizer.json: the post_processor frames"));
}

TEST(Tokenizer, FetchesOnlyWhatItNeeds) {
  const Scratch scratch;
  const auto fetch = [&] { return hub::fetch_tokenizer_files({scratch.path(), "main"}, "bert"); };
  EXPECT_THAT(error_of(fetch), HasSubstr("has no vocab.txt"));
  for (const char* name : {"vocab.txt", "tokenizer.json", "special_tokens_map.json"}) {
    scratch.write(name, "{}");
  }
  using testing::Key;
  EXPECT_THAT(fetch(), ElementsAre(Key("special_tokens_map.json"), Key("tokenizer.json")));
  scratch.write("tokenizer_config.json", R"({"added_tokens_decoder": {}})");
  EXPECT_THAT(fetch(), ElementsAre(Key("tokenizer.json"), Key("tokenizer_config.json")));
}

}  // namespace xtrain::test
