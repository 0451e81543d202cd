#include "xtrain/text/glossary.h"

#include "test/support/scratch.h"
#include "xtrain/text/boundaries.h"

namespace xtrain::test {

TEST(WordsAndMarks, AreFoundInAnyScript) {
  EXPECT_THAT(words_and_marks_of("L’eau, 3,5 l k'an"),
              ElementsAre("L’", "eau", ",", "3,5", "l", "k'", "an"));
  EXPECT_THAT(words_and_marks_of("ภาษาไทย"), ElementsAre("ภาษา", "ไทย"));
}

TEST(Glossary, MatchesWholeWordsAndTheLongestTerm) {
  const Glossary glossary(std::vector<Glossary::Entry>{{"eau", "ji"},
                                                       {"eau de  pluie", "sanji"},
                                                       {"Pierre", "Piyɛri"},
                                                       {"pierre", "kaba"},
                                                       {"pierre", "bɛlɛ"},
                                                       {"été", "taratile"},
                                                       {"京都", "Kyoto"}});
  using Terms = std::vector<Glossary::Translations>;
  EXPECT_EQ(glossary.terms_in("L'EAU, l’eau et un bateau"), Terms{{"ji"}});
  EXPECT_EQ(glossary.terms_in("L'eau de pluie en e\u0301te\u0301"),
            (Terms{{"sanji"}, {"taratile"}}));
  EXPECT_EQ(glossary.terms_in("Pierre a une pierre."), (Terms{{"Piyɛri"}, {"kaba", "bɛlɛ"}}));
  EXPECT_EQ(glossary.terms_in("Pierre's"), Terms{{"Piyɛri"}});
  EXPECT_EQ(glossary.terms_in("京都府へ"), Terms{{"Kyoto"}});
}

TEST(Glossary, IsReadFromATable) {
  const Scratch folder;
  const Path file = folder.write("terms.csv", "fr;bm\nchien;wulu\n");
  EXPECT_EQ(Glossary::read(file).terms_in("fr chien").at(0).at(0), "wulu");
  EXPECT_EQ(Glossary::read(folder / "terms.csv#bm,fr").terms_in("wulu").at(0).at(0), "chien");
  folder.write("terms.csv", "chien;wulu\nchat;\n");
  EXPECT_THAT(error_of([&] { Glossary::read(file); }), HasSubstr("entry 2: "));
}

TEST(HoldsTerm, OnlyAsAWholeWord) {
  EXPECT_TRUE(holds_term("dogs and a (dog).", "dog"));
  EXPECT_FALSE(holds_term("dogs and a hotdog", "dog"));
  EXPECT_TRUE(holds_term("私は犬が", "犬"));
}

}  // namespace xtrain::test
