#include "xtrain/preproc/prepare_corpus.h"

#include <set>

#include "test/preproc/tasks.h"
#include "test/support/toy_language.h"
#include "xtrain/base/strings.h"
#include "xtrain/text/line_reader.h"
#include "xtrain/text/unicode.h"

namespace xtrain::test {

TEST_F(Preproc, CleaningCountsEachPairUnderItsFirstReason) {
  scratch.write("a.tsv",
                "fr\tbm\nÉté.\tA.\nE\u0301te\u0301.\tA.\nÉté.\tB.\nSeul.\t\nKayes.\tKayes.\n"
                "Oui.\t" +
                    repeat("Ɔwɔ. ", 20) + "\nLe  test.\tC.\nNon.\tAyi.\n");
  scratch.write("test.tsv", "Le test.\tD.\nKayes !\tKayes !\n");
  const std::string task =
      "!PrepareCorpus {train: [a.tsv#fr, a.tsv#bm], test: [test.tsv#1, test.tsv#2], folder: ";
  EXPECT_THAT(
      log_of([&] { run(task + "all}"); }),
      HasSubstr("1 with an empty side, 1 in the dev or test set, 1 duplicated, 1 with the source "
                "as the target, 1 of very unequal length"));
  EXPECT_EQ(scratch.read("all/train.trg"), "A.\nB.\nAyi.\n");
  EXPECT_EQ(scratch.read("all/test.src"), "Le test.\nKayes !\n");
  run(task +
      "none, remove_duplicates: false, remove_copies: false, max_length_ratio: null, "
      "remove_held_out: false}");
  EXPECT_EQ(read_lines("none/train.src").size(), 7);
  run("!PrepareCorpus {train: [a.tsv#fr, a.tsv#bm], dev: [test.tsv#1, test.tsv#2], folder: other}");
  EXPECT_EQ(scratch.read("other/dev.trg"), "D.\nKayes !\n");
  EXPECT_EQ(scratch.read("other/train.trg"), scratch.read("all/train.trg"));
}

TEST(CleanPairs, JudgesLengthByTheLanguagesOwnRatio) {
  LinePairs pairs;
  for (int i = 1; i < 10; ++i) pairs.push_back({repeat("字", 5 * i), repeat("word ", 5 * i)});
  pairs.push_back({repeat("字", 60), "word"});
  EXPECT_EQ(clean_pairs(pairs, {}).lopsided, 1);
  EXPECT_EQ(pairs.back().source, repeat("字", 45));
}

TEST_F(Preproc, SplitsKeepASourceInOneSetAndFollowTheirSeed) {
  std::string table;
  for (int i = 0; i < 100; ++i) table += fmt::format("s{}.\tt{}.\n", i / 2, i);
  scratch.write("a.tsv", table);
  const auto split = [&](const std::string& settings) {
    run("!PrepareCorpus {train: [a.tsv#1, a.tsv#2], folder: out, " + settings + "}", true);
    std::map<std::string, std::string> set_of;
    size_t pairs = 0;
    for (const std::string set : {"train", "dev", "test"}) {
      for (const auto& [source, target] :
           read_pairs("out/" + set + ".src", "out/" + set + ".trg")) {
        EXPECT_EQ(set_of.emplace(source, set).first->second, set);
        EXPECT_EQ(source, fmt::format("s{}.", std::stoi(target.substr(1)) / 2));
        ++pairs;
      }
    }
    EXPECT_EQ(pairs, 100);
    return read_lines("out/test.trg");
  };
  const auto first = split("dev_size: 6, test_size: 0.2");
  EXPECT_EQ(first.size(), 20);
  EXPECT_EQ(read_lines("out/dev.trg").size(), 6);
  EXPECT_EQ(split("dev_size: 6, test_size: 20, split_seed: 1"), first);
  EXPECT_NE(split("dev_size: 6, test_size: 20, split_seed: 2"), first);

  std::multiset<std::string> tested;
  for (int fold = 1; fold <= 3; ++fold) {
    const auto own = split(fmt::format("dev_size: 2, folds: 3, fold: {}", fold));
    EXPECT_NEAR(own.size(), 33, 2);
    tested.insert(own.begin(), own.end());
  }
  EXPECT_EQ(tested.size(), 100);
  EXPECT_EQ(std::set(tested.begin(), tested.end()).size(), 100);
  EXPECT_THAT(refusal("!PrepareCorpus {train: [a.tsv#1, a.tsv#2], folder: x, dev_size: 100}"),
              HasSubstr("too few for its sets"));
}

TEST_F(Preproc, RecombinedPairsAreNewAndTranslateEachOther) {
  const Grid rows = toy_translations(200, 1);
  scratch.write("src", column_text(rows, 0));
  scratch.write("trg", column_text(rows, 1));
  run("!RecombinePhrases {src_file: src, trg_file: trg, folder: out, pairs: 300}");
  const LinePairs pairs = read_pairs("out/phrases.src", "out/phrases.trg");
  ASSERT_EQ(pairs.size(), 300);
  const auto count = [](const std::string& text, const std::string& word) {
    return replace_all(text, word, word + "+").size() - text.size();
  };
  std::set<std::string> sources;
  for (const auto& [source, target] : pairs) {
    EXPECT_EQ(split_words(source).size(), split_words(target).size());
    EXPECT_EQ(count(source, "chien"), count(target, "wulu"));
    sources.insert(source);
  }
  EXPECT_GT(sources.size(), 250);
}

}  // namespace xtrain::test
