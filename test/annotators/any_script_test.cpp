// Words of many scripts, typed in two ways, through each format of annotated text.
#include "test/support/scratch.h"
#include "test/support/typed_words.h"
#include "xtrain/annotators/multiword_lexicon.h"
#include "xtrain/base/strings.h"
#include "xtrain/formats/columns.h"
#include "xtrain/formats/conllu.h"
#include "xtrain/formats/lemma_rules.h"
#include "xtrain/text/folding.h"

namespace xtrain::test {
namespace {

constexpr int kScriptTrials = 500;

std::string record_of(const Sentence& sentence) {
  std::string text = join_lines(sentence.lines());
  text.pop_back();
  return text;
}

}  // namespace

TEST(AnyScript, SurvivesColumnsWithCommentsAroundIt) {
  const auto columns = std::make_shared<const Sentence::Columns>(Sentence::Columns{"form", "ner"});
  Random random(2);
  for (int trial = 0; trial < kScriptTrials; ++trial) {
    const char* separator = trial % 2 == 0 ? "\t" : " ";
    std::string record = "# text = " + draw_typed_word(random).other;
    std::vector<std::string> forms(1 + random.below(4));
    for (std::string& form : forms) {
      form = random.below(8) == 0 ? " " : draw_typed_word(random).other;
      record += "\n" + form + separator + "B-X";
    }
    for (const Labels labels : {Labels::required, Labels::optional}) {
      const Sentence sentence = parse_columns(record, columns, labels);
      ASSERT_EQ(sentence.size(), forms.size()) << record;
      for (size_t i = 0; i < forms.size(); ++i) ASSERT_EQ(sentence.get(i, "form"), forms[i]);
      ASSERT_EQ(record_of(sentence), record);
    }
  }
}

TEST(AnyScript, SurvivesConlluAndIsSpacedByItsTextAlone) {
  Random random(3);
  for (int trial = 0; trial < kScriptTrials; ++trial) {
    Sentence sentence = empty_conll_sentence();
    std::string plain;
    std::string other;
    for (uint64_t left = 1 + random.below(5); left > 0; --left) {
      const TypedWord word = draw_typed_word(random);
      const char* space = random.below(2) == 0 ? " " : "";
      sentence.add_word(word.other);
      plain += word.plain + space;
      other += word.other + space;
    }
    const std::string record = "# text = " + plain + "\n" + record_of(sentence);
    ASSERT_EQ(record_of(parse_conll(record)), record);
    ASSERT_EQ(trim(running_text(parse_conll(record))), trim(other));
  }
}

TEST(AnyScript, GivesALemmaAsItsFormIsTyped) {
  Random random(4);
  for (int trial = 0; trial < kScriptTrials; ++trial) {
    const TypedWord stem = draw_typed_word(random);
    const std::string rule = lemma_rule(stem.plain + "s", stem.plain, Folding::plain);
    ASSERT_EQ(lemma_rule(stem.other + "s", stem.other, Folding::plain), rule);
    ASSERT_EQ(apply_lemma_rule(rule, stem.plain + "s", Folding::plain), stem.plain);
    ASSERT_EQ(apply_lemma_rule(rule, stem.other + "s", Folding::plain), stem.other);
  }
  EXPECT_EQ(apply_lemma_rule(lemma_rule("n't", "not", Folding::plain), "n’t", Folding::plain),
            "not");
  EXPECT_EQ(apply_lemma_rule(lemma_rule("’s", "'s", Folding::plain), "’s", Folding::plain), "'s");
}

TEST(AnyScript, DividesAMultiwordTokenAsItIsTyped) {
  using Words = std::vector<std::string>;
  Random random(5);
  for (int trial = 0; trial < kScriptTrials; ++trial) {
    const TypedWord first = draw_typed_word(random);
    const TypedWord second = draw_typed_word(random);
    const MultiwordLexicon lexicon(Words{
        MultiwordLexicon::entry(first.plain + second.plain, Words{first.plain, second.plain})});
    ASSERT_THAT(lexicon.words_of(first.other + second.other),
                ElementsAre(first.other, second.other));
  }
}

TEST(AnyScript, DividesATokenLikeThoseThatBeginAlike) {
  using Words = std::vector<std::string>;
  const Words entries{MultiwordLexicon::entry("والبيت", Words{"و", "البيت"}),
                      MultiwordLexicon::entry("l'air", Words{"l'", "air"})};
  EXPECT_THAT(MultiwordLexicon(entries).words_of("وقال"), ElementsAre("و", "قال"));
  EXPECT_THAT(MultiwordLexicon(entries).words_of("L’eau"), ElementsAre("L’", "eau"));
  EXPECT_THAT(MultiwordLexicon(entries, Folding::none).words_of("l'eau"), ElementsAre("l'eau"));
}

TEST(AnyScript, DividesATokenWhateverThePointsThatItsWordsLack) {
  using Words = std::vector<std::string>;
  const MultiwordLexicon lexicon(Words{MultiwordLexicon::entry("وَقَالَ", Words{"و", "قال"})});
  EXPECT_THAT(lexicon.words_of("وَقال"), ElementsAre("و", "قال"));
  EXPECT_THAT(lexicon.words_of("وَكَتَبَ"), ElementsAre("و", "كتب"));
}

TEST(AnyScript, IsSpacedPastTokensThatDifferFromTheText) {
  const auto spaced = [](const std::string& text, std::string_view tokens) {
    Sentence sentence = empty_conll_sentence();
    for (const std::string_view token : split(tokens, ' ')) sentence.add_word(token);
    sentence.asides.push_back({0, Sentence::Comment{"# text = " + text}});
    return running_text(sentence);
  };
  EXPECT_EQ(spaced("\"Go, del mar.\"", "`` Go , de el mar . ''"), "`` Go, de el mar. '' ");
  EXPECT_EQ(spaced("我在看書。", "我 在 看書 。"), "我在看書。");
  EXPECT_EQ(spaced("Yes.", "Yes ."), "Yes. ");
}

}  // namespace xtrain::test
