#include "xtrain/amr/amr_readers.h"
#include <set>
#include "test/support/scratch.h"
#include "test/support/scripts.h"
#include "test/support/taught_readers.h"
#include "xtrain/amr/amr_parser.h"
#include "xtrain/amr/copy_rules.h"
#include "xtrain/text/unicode.h"

namespace xtrain::test {
namespace {

const std::string kTwoGraphs = R"(# ::snt Ann walked, talked and said so.
(a / and :op1 (w / walk-01 :time (n / now) :ARG0 (p / person :wiki - :name "Ann")) :op2 (t / talk-01 :ARG0 p) :op3 (s / say-01))

# ::snt He said so
(s / say-01 :ARG0 (h / he))
)";

}  // namespace

TEST(AmrSentences, LoseThePunctuationAtTheEndsOfWords) {
  EXPECT_THAT(split_amr_sentence("\"Well,\" it's B-Raf 's -- (-3) -4..."),
              ElementsAre("\"", "Well", ",", "\"", "it's", "B-Raf", "'s", "--", "(", "-", "3", ")",
                          "-4", ".", ".", "."));
}

TEST(AmrReader, PutsFrequentRolesFirstUnlessItShuffles) {
  const Scratch folder;
  Context context;
  const AmrReader reader({{{{folder.write("a", kTwoGraphs)}}, 1}, true, 0.25}, context);
  const std::string graph = "(w / walk-01 :time (n / now) :wiki - :ARG0 (h / he))";
  const auto spelled = [&](std::string_view record) {
    const Tokens ids = reader.encode(record);
    return reader.spell(TokenSpan(ids).first(ids.size() - 1));
  };
  const std::string fixed = "( <0> walk-01 :ARG0 ( <1> he ) :time ( <2> now ) )";
  EXPECT_EQ(spelled(graph), fixed);
  const RecordAugmenter& shuffling = *reader.parts().record_augmenter;
  std::set<std::string> variants;
  for (uint64_t seed = 0; seed < 20; ++seed)
    variants.insert(spelled(shuffling.vary(graph, Random(seed))));
  EXPECT_THAT(variants, ElementsAre(fixed, "( <0> walk-01 :time ( <1> now ) :ARG0 ( <2> he ) )"));
  EXPECT_TRUE(shuffling.applies_to({10, 40}));
  EXPECT_THAT(log_of([&] { EXPECT_FALSE(shuffling.applies_to({11, 40})); }),
              HasSubstr("fixed order"));
  EXPECT_THAT(error_of([&] { shuffling.applies_to({1, std::nullopt}); }),
              HasSubstr("set run_for_epochs"));
}

TEST(CopyRules, LearnEditsOfManyWordsAndConceptsOfFrequentOnes) {
  const Scratch folder;
  Context context;
  const CopyRules rules(std::array{InputFile{folder.write("a", repeat(kTwoGraphs + "\n", 2))}},
                        context);
  const auto candidates = [&](const std::string& word) {
    std::vector<std::string> texts;
    for (const CopyRules::Candidate& candidate : rules.candidates_of(word))
      texts.push_back(candidate.text);
    return texts;
  };
  EXPECT_THAT(candidates("Jumped"), ElementsAre("jumped", "Jumped", "\"Jumped\"", "jump-01"));
  EXPECT_EQ(candidates("said").front(), "say-01");
  EXPECT_THAT(candidates("a/b"), ElementsAre("\"a/b\""));
}

TEST(TextSurvives, AmrSentencesAndGraphs) {
  const ManyScripts text(24, 40);
  const auto record = [](const std::string& sentence) {
    const std::string name = replace_all(split_words(sentence)[0], "\"", "");
    return fmt::format("# ::snt {}\n(n / name :op1 \"x{}\")", sentence, name);
  };
  // Words that look like special tokens are unknown.
  const auto plain = [](const std::string& line) { return replace_all(line, "<", "("); };
  std::string graphs;
  for (const std::string& line : text.other) graphs += record(plain(line)) + "\n\n";
  const Scratch folder;
  const Path file = folder.write("amr", graphs);
  const std::string files =
      "{min_count: 1, train_files: '" + replace_all(file.string(), "'", "''") + "'";
  const auto sentences =
      taught_reader("!AmrSentenceReader " + files + ", lowercase: false}", file, register_amr);
  const auto tokens = taught_reader("!AmrReader " + files + "}", file, register_amr);
  for (size_t i = 0; i < text.other.size(); ++i) {
    const std::string taught = record(plain(text.other[i]));
    const std::string equivalent = record(plain(text.composed[i]));
    EXPECT_EQ(written(*sentences, sentences->encode(taught)), plain(text.other[i]));
    EXPECT_EQ(written(*tokens, tokens->encode(taught)), split(taught, '\n')[1]);
    EXPECT_EQ(sentences->encode(equivalent), sentences->encode(taught));
    EXPECT_EQ(tokens->encode(equivalent), tokens->encode(taught));
  }
}

}  // namespace xtrain::test
