#include <regex>

#include "test/support/program.h"

namespace xtrain::test {
namespace {

// got/toy.mod comes from someone else, who may have edited it. The user's own files lie beside
// got/.
class ForeignModel : public testing::Test {
 protected:
  void SetUp() override {
    static const Toy kAuthor;
    static const Outcome kRun = xtrain(kAuthor, toy_command());
    ASSERT_THAT(kRun, exits(0));
    make_folder(home / "got");
    copy(kAuthor / "out/toy.mod", home / "got");
    copy(kAuthor / "out/toy.mod.data", home / "got/toy.mod.data");
    outputs = kAuthor.read("out/toy.hyp");
    home.write("diary", repeat("a b c\n", Toy::kDevPairs));
  }

  void edit(const std::string& pattern, const std::string& replacement) const {
    const std::string text = home.read("got/toy.mod");
    const std::string edited = std::regex_replace(text, std::regex(pattern), replacement);
    ASSERT_NE(edited, text) << pattern;
    home.write("got/toy.mod", edited);
  }

  Outcome predict(const Strings& options = {}) const {
    return xtrain(home, Strings{"predict", "got/toy.mod", "-i", "dev.src"} + options);
  }

  Outcome load(const std::string& changes) const {
    home.write("new.yaml",
               "new: !LoadSerialized {filename: got/toy.mod, overwrite: [" + changes + "]}");
    return xtrain(home, {"new.yaml", "--threads", "1"});
  }

  Toy home;
  std::string outputs;
  const std::string untrained = "{path: train, val: null}";
};

}  // namespace

TEST_F(ForeignModel, ReadsTheFilesThatItsAuthorHad) {
  EXPECT_THAT(load(untrained), exits(0));
  EXPECT_EQ(home.read("models/new.hyp"), outputs);
}

TEST_F(ForeignModel, PredictsFromNoFileOfTheUsers) {
  edit("mode: onebest", "mode: forced");
  edit("\n    ref_file: null", "\n    ref_file: diary");
  const Outcome outcome = predict();
  EXPECT_THAT(outcome, exits(2, "may not read diary"));
  EXPECT_EQ(outcome.out, "");
  EXPECT_EQ(predict(set({"model.inference.ref_file=diary"})).out, home.read("diary"));
}

TEST_F(ForeignModel, LearnsAndScoresNoFileOfTheUsers) {
  edit("dev\\.src", "diary");
  EXPECT_THAT(load(untrained), exits(2, "may not read ./diary"));
  EXPECT_THAT(load(untrained + ", {path: evaluate.0.src_file, val: diary}"), exits(0));
}

TEST_F(ForeignModel, ReadsNothingThroughALink) {
  const Path vocabulary = home / "got/toy.mod.data/model.src_reader.vocab.txt";
  ASSERT_TRUE(remove(vocabulary));
  create_symlink(home / "diary", vocabulary);
  EXPECT_THAT(predict(), exits(2, "model.src_reader.vocab.txt"));
  EXPECT_THAT(load(untrained), exits(2, "model.src_reader.vocab.txt"));
}

TEST_F(ForeignModel, WritesOnlyUnderTheNewExperimentsName) {
  const std::string diary = home.read("diary");
  edit("log_file: .*", "log_file: diary");
  edit("hyp_file: .*", "hyp_file: .profile");
  edit("\npreproc: null",
       "\npreproc: !PreprocRunner {overwrite: true, tasks: !PreprocNormalize {in_files: dev.trg, "
       "out_files: diary, specs: {filenum: all, normalizers: !NormalizerLower {}}}}");
  EXPECT_THAT(load(untrained), exits(0));
  EXPECT_EQ(home.read("diary"), diary);
  EXPECT_FALSE(exists(home / ".profile"));
  EXPECT_EQ(home.read("models/new..profile"), outputs);
}

TEST_F(ForeignModel, WritesNoReportWhenItPredicts) {
  edit("reporter: \\[\\]", "reporter: !AttentionReporter {report_path: planted}");
  EXPECT_EQ(predict().out, outputs);
  EXPECT_FALSE(exists(home / "planted"));
}

TEST_F(ForeignModel, RunsNoCommand) {
  edit("initializer: null", "initializer: touch ran");
  edit("reload_command: null", "reload_command: !Ref initializer");
  EXPECT_THAT(predict(), exits(0));
  load("{path: train.run_for_epochs, val: 1}");
  EXPECT_FALSE(exists(home / "ran"));
}

TEST_F(ForeignModel, LoadsNoOtherModel) {
  edit("\npreproc: null",
       "\npreproc: !LoadSerialized {filename: got/toy.mod, path: train, overwrite: {path: "
       "reload_command, val: touch ran}}");
  EXPECT_THAT(load(untrained), exits(2, "cannot load another"));
  EXPECT_THAT(predict(), exits(2, "cannot load another"));
  EXPECT_FALSE(exists(home / "ran"));
}

TEST_F(ForeignModel, PutsNoCodeIntoTheUsersCommand) {
  edit("placeholders: .*", "placeholders: {WORD: '$$(touch ran)'}");
  EXPECT_THAT(load(untrained + ", {path: initializer, val: 'echo {WORD} > said'}"), exits(0));
  EXPECT_EQ(home.read("said"), "$(touch ran)\n");
}

TEST_F(ForeignModel, PutsNoFileOfTheUsersOnItsPage) {
  home.write("diary", repeat("my secret\n", Toy::kDevPairs));
  edit("hyp_file: .*", "hyp_file: diary");
  ASSERT_THAT(xtrain(home, {"report", "got/toy.mod", "-o", "page.html"}), exits(0));
  EXPECT_THAT(home.read("page.html"), AllOf(Not(HasSubstr("my secret")), HasSubstr("is left out")));
}

TEST_F(ForeignModel, CannotClaimAFolderAboveTheUsers) {
  make_folder(home / "work");
  remove(home / "got/toy.mod.data/inputs.json");
  edit("model_file: .*", "model_file: work/got/toy.mod");
  edit("src_file: .*dev.src.*", "src_file: ../diary");
  rename(home / "got", home / "work/got");
  home.write("work/new.yaml", "new: !LoadSerialized {filename: got/toy.mod}");
  EXPECT_THAT(Program(home / "work", {{"new.yaml"}}).wait(), exits(2, "may not read ../diary"));
}

TEST(OwnModel, ReadsItsProjectsFilesUnderAnyNameAndThroughLinks) {
  const Toy toy, elsewhere;
  create_directory_symlink(elsewhere.path(), toy / "data");
  ASSERT_THAT(xtrain(toy, toy_command({"train.src_file=data/train.src"})), exits(0));
  ASSERT_THAT(xtrain(toy, {"average", "out/toy.mod", "out/toy.mod", "-o", "out/mean.mod"}),
              exits(0));
  elsewhere.write("train.src", repeat("a b\n", Toy::kTrainPairs));
  toy.write("new.yaml",
            "!LoadSerialized {filename: out/mean.mod, overwrite: [{path: name, val: new}]}");
  EXPECT_THAT(xtrain(toy, {"new.yaml", "--threads", "1"}), exits(0));
  EXPECT_TRUE(exists(toy / "out/new.mod"));
}

TEST(OwnModel, KeepsItsLogAndOutputsWhenItIsFineTuned) {
  const Toy toy;
  ASSERT_THAT(
      xtrain(toy, toy_command({"exp_global.log_file=base.log", "evaluate.0.hyp_file=base.hyp"})),
      exits(0));
  const std::string before =
      toy.read("base.log") + toy.read("base.log.jsonl") + toy.read("base.hyp");
  toy.write("new.yaml", "new: !LoadSerialized {filename: out/toy.mod}");
  EXPECT_THAT(xtrain(toy, {"new.yaml", "--threads", "1"}),
              exits(0, "base.log is the loaded model's"));
  EXPECT_EQ(toy.read("base.log") + toy.read("base.log.jsonl") + toy.read("base.hyp"), before);
  EXPECT_THAT(toy.read("logs/new.log"), HasSubstr("Starting epoch"));
  EXPECT_TRUE(exists(toy / "out/new.base.hyp"));
}

TEST(OwnModel, KeepsItsSearchUnderAPartialInference) {
  const Toy toy;
  ASSERT_THAT(xtrain(toy, toy_command({"model.inference.search_strategy.max_len=1"})), exits(0));
  const std::string partial =
      "!AutoRegressiveInference {search_strategy: !BeamSearch {min_len: 2}}";
  EXPECT_THAT(xtrain(toy, Strings{"predict", "out/toy.mod"} + set({"model.inference=" + partial})),
              exits(2, "min_len is over max_len, which is 1"));
  toy.write("new.yaml", R"(new: !LoadSerialized {filename: out/toy.mod, overwrite: [
      {path: train, val: null}, {path: model.inference, val: !AutoRegressiveInference {}}]})");
  ASSERT_THAT(xtrain(toy, {"new.yaml", "--threads", "1"}), exits(0));
  EXPECT_EQ(toy.read("out/new.hyp"), toy.read("out/toy.hyp"));
}

}  // namespace xtrain::test
