#include "test/hub/tokenizing.h"

namespace xtrain::test {
namespace {

constexpr const char* kRobertaJson = R"({
  "pre_tokenizer": {"type": "ByteLevel", "add_prefix_space": false},
  "model": {"dropout": null, "merges": ["b c", "a b", "a a"],
            "vocab": {"<s>": 0, "</s>": 1, "<unk>": 2, "a": 3, "b": 4, "c": 5, "Ġ": 6, "ab": 7,
                      "bc": 8, "aa": 9}}})";

// The tiny tokenizer with other merges.
std::unique_ptr<hub::Tokenizer> with_merges(const std::vector<std::string>& merges) {
  hub::Files files = tiny_files("roberta");
  nlohmann::json ids = nlohmann::json::parse(files["vocab.json"]);
  for (std::string merge : merges) {
    files["merges.txt"] += merge + "\r\n";
    std::erase(merge, ' ');
    ids.emplace(merge, ids.size());
  }
  files["vocab.json"] = ids.dump();
  return tokenizer_of(files, "roberta");
}

}  // namespace

TEST(BytePairs, MergesByRankAndThenFromTheLeft) {
  for (const char* patch :
       {"{}", R"({"model": {"type": "BPE", "merges": [["b", "c"], ["a", "b"], ["a", "a"]]}})"}) {
    EXPECT_EQ(spelling(*tokenizer_of(patched(kRobertaJson, patch), "bart"), "abc aaa aab"),
              "a bc Ġ aa a Ġ a ab");
  }
}

TEST(BytePairs, MergesOnlyWithinAStretch) {
  const auto tokenizer =
      with_merges({"' s", "' x", "s o", "'s o", "A 1", "1 2", "Ġ Ġ", "Ġ '", "! '"});
  EXPECT_EQ(spelling(*tokenizer, "A'so A'x"), "A 's o Ġ A ' x");
  EXPECT_EQ(spelling(*tokenizer, "A12 's!'s"), "A 12 Ġ' s !' s");
  EXPECT_EQ(spelling(*tokenizer, "A   b  "), "A ĠĠ Ġb ĠĠ");
  EXPECT_EQ(spelling(*tokenizer, "A  b\tb"), "A Ġ Ġb ĉ b");
}

TEST(BytePairs, SpellsAnyBytes) {
  const auto tokenizer = tokenizer_of(tiny_files("roberta"), "roberta");
  EXPECT_EQ(spelling(*tokenizer, "é\u00AD"), "Ã © Â Ń");
  Tokens ids = tokenizer->encode("😀!");
  EXPECT_EQ(tokenizer->text_of(ids[0]), "\xF0");
  EXPECT_EQ(tokenizer->decode(ids), "😀!");
  ids.erase(ids.begin() + 3);
  EXPECT_EQ(tokenizer->decode(ids), "\uFFFD!");
  ids.erase(ids.begin());
  EXPECT_EQ(tokenizer->decode(ids), "\uFFFD\uFFFD!");
}

TEST(BytePairs, AddsASpaceForAWordOrIfConfigured) {
  hub::Files files = patched(kRobertaJson);
  EXPECT_THAT(tokenizer_of(files, "roberta")->encode_word("a"), ElementsAre(6, 3));
  files["tokenizer_config.json"] = R"({"add_prefix_space": true})";
  EXPECT_THAT(tokenizer_of(files, "roberta")->encode("a"), ElementsAre(6, 3));
  EXPECT_THAT(tokenizer_of(files, "roberta")->encode_word("a"), ElementsAre(6, 3));
}

TEST(BytePairs, RefusesWhatItCannotDo) {
  const auto refusal = [](const char* patch) {
    return refusal_of(patched(kRobertaJson, patch), "roberta");
  };
  EXPECT_EQ(refusal(R"({"model": {"dropout": 0.1}})"),
            "org/m: tokenizer.json: 'dropout': 0.1 is not supported");
  EXPECT_THAT(refusal(R"({"pre_tokenizer": {"type": "Split"}})"), HasSubstr("pre_tokenizer Split"));
  EXPECT_THAT(refusal(R"({"model": {"merges": ["c c"]}})"), HasSubstr("has no 'cc'"));
  EXPECT_THAT(refusal(R"({"model": {"merges": ["a"]}})"), HasSubstr("'a' is not two pieces"));
}

}  // namespace xtrain::test
