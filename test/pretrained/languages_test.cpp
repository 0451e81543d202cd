#include "test/pretrained/published.h"

namespace xtrain::test {
namespace {

using Translator = Published<PretrainedSeq2Seq>;

double score_of_a_pair(const Translator& model) {
  Batch batch;
  batch.add(model->src_reader().encode("ab cd"), model->trg_reader().encode("x"), 0);
  Pass pass = Pass::evaluation();
  return model->log_probabilities(batch, pass).item<double>();
}

}  // namespace

TEST(Languages, BeginTheSourceButNotTheTargetsIds) {
  const Translator model("m2m_100");
  EXPECT_THAT(model->src_reader().encode(" ab cd "), ElementsAre(146, 102, 104, 73, kEndToken));
  EXPECT_THAT(model->trg_reader().encode("ab cd"), ElementsAre(102, 104, 73, kEndToken));
}

TEST(Languages, ThatAreWrongOrMissingAreAnErrorThatListsTheRightOnes) {
  const auto error = [](const char* kind, const char* arguments) {
    return error_of([&] { Translator(TinyModel(kind), arguments); });
  };
  const auto lists = HasSubstr("Its codes are eng_Latn fra_Latn wol_Latn");
  EXPECT_THAT(error("nllb", ""), AllOf(HasSubstr("say which with src_lang and trg_lang"), lists));
  EXPECT_THAT(error("nllb", "src_lang: eng_Latn"), AllOf(HasSubstr("with trg_lang"), lists));
  EXPECT_THAT(error("nllb", "src_lang: fr, trg_lang: wol_Latn"),
              AllOf(HasSubstr("no language 'fr'. Did you mean fra_Latn?"), lists));
  EXPECT_THAT(error("nllb", "new_languages: {bam_Latn: dyu_Latn}"),
              AllOf(HasSubstr("no language 'dyu_Latn'"), lists));
  EXPECT_THAT(error("nllb", "new_languages: {bm: wol_Latn}"), HasSubstr("such as eng_Latn"));
  EXPECT_THAT(error("m2m_100", "new_languages: {fr: wo}"),
              HasSubstr("has the language 'fr' already"));
  EXPECT_THAT(error("marian", "trg_lang: de"), HasSubstr("a prefix such as >>fr<<"));
}

TEST(Languages, DefaultToThoseThatTheModelWasPublishedFor) {
  TinyModel into_french("mbart");
  into_french.config["forced_bos_token_id"] = 200;
  const double expected = score_of_a_pair(Translator("mbart"));
  EXPECT_EQ(score_of_a_pair({into_french, "src_lang: en_XX"}), expected);
  EXPECT_NE(score_of_a_pair({into_french, "src_lang: en_XX, trg_lang: de_DE"}), expected);
}

TEST(Languages, ThatAreNewStartAsTheirRelatives) {
  const Translator added(TinyModel("m2m_100"),
                         "src_lang: bm, trg_lang: dyu, new_languages: {bm: en, dyu: fr}");
  EXPECT_EQ(added->src_reader().encode("a")[0], 300);
  // Two more tokens compete in the softmax.
  EXPECT_NEAR(score_of_a_pair(added), score_of_a_pair(Translator("m2m_100")), 0.05);
  const Tensor words = added->parameters("embeddings").parameters()[0].tensor;
  EXPECT_TRUE(words[300].equal(words[146]) && words[301].equal(words[152]));
}

}  // namespace xtrain::test
