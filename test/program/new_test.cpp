#include <ranges>
#include <set>
#include "test/support/program.h"
#include "test/support/toy_language.h"
#include "xtrain/text/unicode.h"

namespace xtrain::test {
namespace {

// The timings are remembered in the folder itself.
Outcome write_new(const Scratch& folder, const Strings& arguments) {
  return Program(folder.path(),
                 {.arguments = Strings{"new"} + arguments + Strings{"--threads", "1"},
                  .environment = {"XDG_CACHE_HOME=" + folder.path().string()}})
      .wait();
}

// For a number of updates that does not depend on this machine.
Outcome run_for(const Scratch& folder, const std::string& file, int updates,
                const Strings& more = {}) {
  return xtrain(folder, Strings{file, "--threads", "1"} +
                            set(Strings{fmt::format("train.run_for_steps={}", updates),
                                        "train.dev_every=100000"} +
                                more));
}

}  // namespace

TEST(New, TrainsToTheSameBytesFromEveryFormat) {
  const Scratch folder;
  std::set<std::string> weights;
  for (const Path& file : write_in_all_formats(folder, "verbs", toy_inflections(60, 1))) {
    const std::string name = file.extension().string().substr(1);
    const Outcome written =
        write_new(folder, {"inflection", "--train", file.filename(), "--minutes", "0.02", "-o",
                           "runs/" + name + ".yaml"});
    ASSERT_THAT(written, exits(0));
    EXPECT_THAT(written.out,
                AllOf(HasSubstr("features in column features"), HasSubstr("(split off)")));
    ASSERT_THAT(run_for(folder, "runs/" + name + ".yaml", 3, {"model.members=2"}), exits(0));
    weights.insert(folder.read("runs/models/" + name + ".mod.data/weights.safetensors"));
  }
  EXPECT_EQ(weights.size(), 1);
}

TEST(New, LearnsToInflectUnseenWords) {
  const Scratch folder;
  // Without a header, and with the features before the form.
  std::string table;
  for (const auto& row : toy_inflections(300, 1) | std::views::drop(1))
    table += fmt::format("{}\t{}\t{}\n", row[0], row[2], row[1]);
  folder.write("train", table);
  write_in_all_formats(folder, "test", toy_inflections(40, 2));
  ASSERT_THAT(
      write_new(folder, {"inflection", "--train", "train", "--test", "test.xlsx", "-o", "tr.yaml"}),
      exits(0));
  EXPECT_THAT(run_for(folder, "tr.yaml", 150, {"model.members=2", "model.dim=32"}).out,
              HasSubstr("accuracy: 100.00%"));
  const Strings predict{"predict", "models/tr.mod"};
  EXPECT_EQ(xtrain(folder, predict, "kuğımü\tPL;LOC;N\n\nbaka\tN;NOM;PL\n").out,
            "kuğımülerde\n\nbakalar\n");
  EXPECT_EQ(xtrain(folder, predict + Strings{"-i", "test.csv#lemma,features"}).out,
            folder.read("models/tr.test.hyp"));
  EXPECT_THAT(xtrain(folder, predict, "baka\tN\nbaka\n"), exits(2, ":2: expected a lemma, a tab"));
}

TEST(New, LearnsToPronounce) {
  const Scratch folder;
  std::string table;
  for (const auto& row : toy_inflections(300, 1) | std::views::drop(1)) {
    std::string phones;
    for (const char32_t letter : to_characters(row[1]))
      phones += (letter == U'ç' ? "t ʃ" : letter == U'ş' ? "ʃ" : to_utf8({&letter, 1})) + " ";
    table += row[1] + "," + phones + "\n";
  }
  folder.write("words.csv", table);
  ASSERT_THAT(write_new(folder, {"g2p", "--train", "words.csv", "-o", "say.yaml"}), exits(0));
  ASSERT_THAT(run_for(folder, "say.yaml", 500, {"model.members=1", "model.dim=32"}), exits(0));
  EXPECT_EQ(xtrain(folder, {"predict", "models/say.mod"}, "Çeşimi\n").out, "t ʃ e ʃ i m i\n");
}

TEST(New, TranslatesAndCopiesNamesFromAFewPairs) {
  const Scratch folder;
  const Grid rows = toy_translations(150, 1);
  folder.write("train.fr", column_text(rows, 0));
  folder.write("train.bm", column_text(rows, 1));
  write_in_all_formats(folder, "dev", toy_translations(10, 2));
  const Strings command{"translation", "--train",   "train.fr", "train.bm", "--dev",
                        "dev.tmx",     "--minutes", "1",        "-o",       "fr-bm.yaml"};
  ASSERT_THAT(write_new(folder, command), exits(0));
  const Outcome run = run_for(folder, "fr-bm.yaml", 10, {"preproc.tasks.1.pairs=200"});
  EXPECT_THAT(run.err, Not(HasSubstr("warning")));
  EXPECT_THAT(run.out, HasSubstr("chrF2: 100.00"));
  const Strings predict{"predict", "models/fr-bm.mod", "--alignments"};
  EXPECT_EQ(xtrain(folder, predict, "Ŋolo voit petit poisson.\n").out,
            "Ŋolo ye jɛgɛ fitini. ||| 0-0 1-1 3-2 2-3\n");

  folder.write("fr-bm.yaml", "# Mine\n");
  EXPECT_THAT(write_new(folder, command), exits(2, "--overwrite"));
}

TEST(New, ReadsADevSetInTheColumnsOfTheTrainingSet) {
  const Scratch folder;
  folder.write("train", repeat("a\tb\n", 3));
  EXPECT_THAT(
      write_new(folder, {"g2p", "--train", "train#2,1", "--dev", "train", "-o", "a.yaml"}).out,
      HasSubstr("Dev set: train, with no header: word in column 2, phones in column 1"));
}

TEST(New, SaysWhatIsWrongWithTheData) {
  const Scratch folder;
  write_in_all_formats(folder, "three", {{"fr", "bm", "wo"}, {"Oui.", "Ɔwɔ.", "Waaw."}});
  folder.write("plain", "Oui.\nNon.\n");
  const auto asked = [&](const Strings& arguments) {
    return write_new(folder, arguments + Strings{"-o", "a.yaml"});
  };
  EXPECT_THAT(asked({"translation", "--train", "three.csv"}),
              exits(2, "as in \"three.csv#fr,bm\""));
  EXPECT_THAT(asked({"translation", "--train", "three.csv#wo,fr"}),
              exits(2, "has 1 pair to train on"));
  EXPECT_THAT(asked({"translation", "--train", "plain"}),
              exits(2, "a file of sources and a file of"));
  EXPECT_THAT(asked({"inflection", "--train", "plain", "plain"}),
              exits(2, "entry 1: expected a lemma"));
  EXPECT_THAT(asked({"g2p", "--train", "missing.tsv"}), exits(2, "cannot read missing.tsv"));
  EXPECT_FALSE(exists(folder / "a.yaml"));
}

}  // namespace xtrain::test
