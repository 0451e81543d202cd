#include "xtrain/experiment/experiment_file.h"

#include "test/support/toy.h"
#include "xtrain/config/yaml.h"

namespace xtrain::test {
namespace {

std::vector<CheckedExperiment> load(const Path& file, const Request& request = {}) {
  static const Registry kRegistry = builtin_registry();
  return load_experiments(file, request, kRegistry);
}

Strings names_in(const std::string& yaml, const Strings& wanted = {}) {
  const Scratch scratch;
  Strings names;
  for (const auto& experiment : load(scratch.write("e.yaml", yaml), {.names = wanted})) {
    names.push_back(experiment.args.name);
  }
  return names;
}

std::string toy_error(const Strings& settings) {
  return error_of([&] { load(Toy() / "toy.yaml", {.settings = settings}); });
}

}  // namespace

TEST(ExperimentFile, HasThreeLayouts) {
  EXPECT_THAT(names_in("!Experiment {name: one}"), ElementsAre("one"));
  EXPECT_THAT(names_in("defaults: &d !Experiment {}\nb: *d\na: !Experiment {name: a}"),
              ElementsAre("a", "b"));
  EXPECT_THAT(
      names_in("[!Experiment {name: b}, !Experiment {name: default}, !Experiment {name: a}]"),
      ElementsAre("b", "a"));
}

TEST(ExperimentFile, RunsTheNamedOnesInTheirOrder) {
  const std::string yaml = "one: !Experiment {}\ntwo: !Experiment {}\nthree: !Experiment {}";
  EXPECT_THAT(names_in(yaml, {"two", "one"}), ElementsAre("two", "one"));
  EXPECT_THAT(error_of([&] { names_in(yaml, {"tow"}); }), HasSubstr("did you mean 'two'?"));
}

TEST(ExperimentFile, ExplainsMistakesInTheLayout) {
  for (const auto& [yaml, message] : std::vector<std::pair<std::string, std::string>>{
           {"", "holds no experiment"},
           {"name: a\nmodel: !Transformer {}", "without its tag"},
           {"a: !Experiment {name: b}", "they must agree"},
           {"[!Experiment {name: a}, !Experiment {name: a}]", "two experiments are named 'a'"},
           {"a: &a !Experiment {exp_global: !ExpGlobal {model_file: m}}\nb: *a",
            "written twice"}}) {
    EXPECT_THAT(error_of([&] { names_in(yaml); }), HasSubstr(message));
  }
}

TEST(ExperimentFile, FindsMissingFilesWithTheOtherErrors) {
  EXPECT_THAT(toy_error({"train.src_file={EXP_DIR}/trian.src", "model.heads=3"}),
              AllOf(HasSubstr("did you mean 'train.src'?"), HasSubstr("multiple of heads"),
                    HasSubstr("2 errors")));
  EXPECT_THAT(toy_error({"evaluate.0.hyp_file={EXP_DIR}/train.trg"}), HasSubstr("would overwrite"));
  EXPECT_THAT(toy_error({"exp_global.log_file={EXP_DIR}/train.src"}), HasSubstr("would overwrite"));
}

TEST(ExperimentFile, AllowsFilesThatWillBeMade) {
  const Toy toy;
  EXPECT_NO_THROW(
      load(toy / "toy.yaml", {.settings = {"train.src_file=new", "train.reload_command=make"}}));
  EXPECT_NO_THROW(load(toy.write("two.yaml", R"(
a: !Experiment
  preproc: !PreprocRunner {tasks: !SplitLexicon {lexicon_file: "{EXP_DIR}/vocab", folder: made}}
b: !Experiment
  preproc: !PreprocRunner {tasks: !SplitLexicon {lexicon_file: made/dev.words, folder: more}})")));
}

TEST(ExperimentFile, WarnsOfATransformerOnTheDefaultTrainer) {
  const Toy toy;
  const std::string regimen = R"(train=!SimpleTrainingRegimen
      {src_file: "{EXP_DIR}/train.src", trg_file: "{EXP_DIR}/train.trg", run_for_epochs: 1})";
  EXPECT_THAT(log_of([&] { load(toy / "toy.yaml", {.settings = {regimen}}); }),
              HasSubstr("plain SGD"));
}

// Otherwise it would refuse the run that best.yaml has left in their folder.
TEST(ExperimentFile, OfTheStudentHasTheBestRecipeAsItsTeacher) {
  const Path folder = Path(XTRAIN_SOURCE_DIR) / "recipes/multi30k";
  EXPECT_EQ(write_yaml(load(folder / "student.yaml").at(0).config),
            write_yaml(load(folder / "best.yaml").at(0).config));
}

TEST(ExperimentFile, EveryShippedFileIsFreeOfErrorsAndWarnings) {
  int files = 0;
  for (const char* folder : {"/examples", "/recipes", "/bench"}) {
    for (const Path& file :
         std::filesystem::recursive_directory_iterator(std::string(XTRAIN_SOURCE_DIR) + folder)) {
      if (file.extension() != ".yaml" || file.parent_path().filename() == "plugin") continue;
      // Their benchmarks write their data.
      if (file.filename() == "workload_tagger.yaml" || file.filename() == "exports.yaml") continue;
      // LDC's releases are under licence, so the user supplies them.
      const Scratch release;
      for (const char* split : {"training", "dev", "test"})
        make_folder(release / "data/amrs/split" / split);
      const Strings defines =
          file.filename() == "ldc.yaml" ? Strings{"DATA=" + release.path().string()} : Strings();
      EXPECT_EQ(log_of([&] { load(file, {.defines = defines}); }), "") << file;
      ++files;
    }
  }
  EXPECT_GE(files, 3);
}

}  // namespace xtrain::test
