#include "xtrain/pretrained/hub/vocabulary_edit.h"

#include <numeric>

#include "test/hub/tokenizing.h"
#include "xtrain/pretrained/hub/character_map.h"
#include "xtrain/pretrained/hub/vocabulary_choice.h"

namespace xtrain::test {
namespace {

Tokens kept_for(const hub::Tokenizer& tokenizer, const std::set<std::string>& words,
                size_t wanted) {
  const std::array sides{&tokenizer};
  return hub::tokens_worth_keeping(sides, tokenizer.size(), words, wanted);
}

constexpr std::string_view kScoredTokenizer = R"({"pre_tokenizer": {"type": "Metaspace"},
    "added_tokens": [{"id": 11, "content": "<mask>", "special": true}],
    "post_processor": {"type": "TemplateProcessing", "special_tokens": {"<mask>": {"ids": [11]}}},
    "model": {"type": "Unigram", "unk_id": 3, "vocab": [["<s>", 0], ["<pad>", 0], ["</s>", 0], ["<unk>", 0],
        ["▁дом", -1], ["▁aba", -1], ["▁", -5], ["▁bab", -1], ["a", -5], ["b", -5], ["▁bbb", -1], ["<mask>", 0]]}})";

}  // namespace

TEST(Trimming, KeepsWhatTheWordsNeedAndThenWhatLooksLikeThem) {
  const auto tokenizer = tokenizer_of(patched(kScoredTokenizer), "xlm-roberta");
  const std::set<std::string> words{"aba", "baab"};
  EXPECT_THAT(kept_for(*tokenizer, words, 1), ElementsAre(0, 1, 2, 3, 5, 6, 8, 9, 11));
  EXPECT_THAT(kept_for(*tokenizer, words, 10), ElementsAre(0, 1, 2, 3, 5, 6, 7, 8, 9, 11));
  EXPECT_THAT(kept_for(*tokenizer, words, 11), Not(testing::Contains(4)));
}

TEST(Trimming, KeepsThePartsThatMergesGoThrough) {
  TinyFiles model("nllb");
  model.files = hub::with_vocabulary(model.files, {kept_for(*model.tokenizer(), {"ab"}, 1)}, "m");
  EXPECT_EQ(spelling(*model.tokenizer(), "ab xab xcd"), "▁ab ▁x ab ▁x c d");
  EXPECT_EQ(model.tokenizer()->languages().at("eng_Latn"), 127);
}

TEST(VocabularyEdit, RenumbersEveryIdInTheFiles) {
  hub::Files files = patched(kScoredTokenizer);
  files["config.json"] = R"({"model_type": "xlm-roberta", "vocab_size": 12, "mask_token_id": 11})";
  files["tokenizer_config.json"] = R"({"added_tokens_decoder": {"11": {"content": "<mask>"}}})";
  files = hub::with_vocabulary(
      files, {{0, 1, 2, 3, 6, 8, 100, 11, 101}, {{100, {"ɛ", false}}, {101, {"bam_Latn", true}}}},
      "m");
  EXPECT_THAT(tokenizer_of(files, "xlm-roberta")->encode("aɛa<mask>bam_Latn"),
              ElementsAre(4, 5, 6, 5, 7, 8));
  EXPECT_EQ(files["config.json"],
            R"({"mask_token_id":7,"model_type":"xlm-roberta","vocab_size":9})");
  EXPECT_THAT(files["tokenizer.json"], HasSubstr(R"("ids":[7])"));
}

TEST(VocabularyEdit, RefusesAnOrderThatTheFilesCannotHave) {
  const TinyFiles model("bert");
  Tokens swapped(20);
  std::iota(swapped.begin(), swapped.end(), 0);
  std::swap(swapped[10], swapped[11]);
  EXPECT_THAT(error_of([&] { hub::with_vocabulary(model.files, {swapped}, "m"); }),
              HasSubstr("its vocabulary cannot be changed"));
}

TEST(CharacterMap, LosesOnlyTheRuleThatIsExempted) {
  hub::CharacterMap map(compiled_rules({{"²", "2"}, {"³", "3"}, {"A", "a"}, {"…", "..."}}));
  for (const char* character : {"²", "A", "x", "‥"}) map.exempt(character);
  EXPECT_EQ(hub::CharacterMap::from_base64(map.to_base64()).apply("²³Ax…"), "²3Ax...");
}

}  // namespace xtrain::test
