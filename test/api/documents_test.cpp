#include "xtrain/api/documents.h"

#include "test/support/scratch.h"

namespace xtrain::test {
namespace {

// It puts each sentence in brackets, and skips those of over `longest` bytes.
Answer bracketed(const std::string& document, size_t longest = 10000,
                 const std::string& closing = "]") {
  const auto predict = [&](std::span<const Value> sentences) {
    std::vector<Result> results;
    for (const Value& sentence : sentences) {
      const std::string& text = std::get<Text>(sentence).text;
      results.push_back(
          {.candidates = {{Text{fmt::format("[{}{}", text, closing)}, -1}, {Text{"other"}, -2}}});
      if (text.size() > longest) results.back() = {.status = Result::Status::skipped};
    }
    return results;
  };
  return translate_documents(std::vector<Value>{Text{"First."}, Text{document}}, predict).at(1);
}

std::string text_in(const Answer& answer, size_t rank = 0) {
  return std::get<Text>(answer.result.candidates.at(rank).value).text;
}

}  // namespace

TEST(Documents, KeepTheirLayout) {
  EXPECT_EQ(text_in(bracketed("# Title\r\n\n  One.  Two?\n---\n - a\tb \n2. Three. Four\n")),
            "# [Title]\r\n\n  [One.]  [Two?]\n---\n - [a]\t[b] \n2. [Three.] [Four]\n");
  EXPECT_EQ(text_in(bracketed("")), "");
  EXPECT_EQ(text_in(bracketed("8 5 3")), "[8 5 3]");
}

TEST(Documents, SpaceTheirSentencesAsTheOutputsScriptDoes) {
  EXPECT_EQ(text_in(bracketed("猫。犬。")), "[猫。] [犬。]");
  EXPECT_EQ(text_in(bracketed("Cats! Dogs!", 100, "。")), "[Cats!。[Dogs!。");
}

TEST(Documents, ShowTheModelPlainSpaces) {
  EXPECT_EQ(text_in(bracketed("Ça\u00a0va\u202f?\u00a0Oui.")), "[Ça va ?]\u00a0[Oui.]");
}

TEST(Documents, SumTheirScoresAndSayWhereEachSentenceWas) {
  const Answer answer = bracketed("Ça va. Oui.");
  EXPECT_EQ(answer.result.index, 1);
  EXPECT_EQ(answer.result.candidates.at(0).score, -2);
  EXPECT_EQ(text_in(answer, 1), "other other");
  EXPECT_THAT(*answer.segments, ElementsAre(testing::FieldsAre(0, 7, "[Ça va.]", -1),
                                            testing::FieldsAre(8, 12, "[Oui.]", -1)));
}

TEST(Documents, LoseNothingOfALongSentence) {
  const Answer halved = bracketed("one two, three four five", 12);
  EXPECT_EQ(text_in(halved), "[one two,] [three] [four five]");
  EXPECT_EQ(halved.result.status, Result::Status::ok);
  EXPECT_EQ(bracketed(repeat("แมว ", 300)).segments->size(), 4);

  const Answer hopeless = bracketed("a b", 0);
  EXPECT_EQ(text_in(hopeless), "a b");
  EXPECT_EQ(hopeless.result.status, Result::Status::skipped);
}

}  // namespace xtrain::test
