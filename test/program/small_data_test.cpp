#include <set>
#include "test/support/program.h"
#include "test/support/toy_language.h"
#include "xtrain/base/strings.h"

namespace xtrain::test {
namespace {

constexpr std::string_view kTableExperiment = R"(!Experiment
name: t
exp_global: !ExpGlobal {default_layer_dim: 32, dropout: 0, loss_comb_method: token}
model: !Transformer
  src_reader: !SubwordReader {vocab_size: 70, train_files: [a.xlsx#fr, a.xlsx#bam]}
  trg_reader: !Ref model.src_reader
  layers: 1
  heads: 2
train: !SimpleTrainingRegimen
  src_file: a.xlsx#fr
  trg_file: a.xlsx#bam
  trainer: !MuonTrainer {alpha: 0.01, schedule: !LinearSchedule {}}
  run_for_steps: 200
evaluate: !AccuracyEvalTask {eval_metrics: accuracy, src_file: a.tmx#fr, ref_file: a.jsonl#2, hyp_file: "{EXP}.hyp"}
)";

class TableRun : public Scratch {
 public:
  explicit TableRun(const Grid& rows = toy_translations(100, 1)) {
    write_in_all_formats(*this, "a", rows);
    write("t.yaml", kTableExperiment);
  }
  Outcome run(const Strings& settings = {}) const {
    return xtrain(*this, Strings{"t.yaml", "--threads", "1"} + set(settings));
  }
  Outcome predict(const Strings& flags, const std::string& input) const {
    return xtrain(*this, Strings{"predict", "models/t.mod", "--threads", "1"} + flags, input);
  }
};

}  // namespace

TEST(Columns, AreReadWhereverACorpusIs) {
  const TableRun folder;
  ASSERT_THAT(folder.run({"train.run_for_steps=2"}), exits(0));
  ASSERT_THAT(xtrain(folder, {"report", "models/t.mod", "-o", "t.html"}), exits(0));
  EXPECT_THAT(folder.read("t.html"),
              AllOf(HasSubstr(toy_translations(1, 1)[1][0]), Not(HasSubstr("tuv"))));
  EXPECT_THAT(folder.run({"train.run_for_steps=2"}), exits(0, "already finished"));
  EXPECT_THAT(folder.run({"train.run_for_steps=2", "train.trg_file=a.xlsx#fr"}),
              exits(2, "--overwrite"));
  EXPECT_THAT(
      xtrain(folder, {"evaluate", "--metric", "chrf", "--hyp", "a.csv#bam", "--ref", "a.xlsx#2"})
          .out,
      HasSubstr("100.00"));
  EXPECT_THAT(folder.predict({"-i", "a.csv#fr", "-o", "a.csv", "--overwrite"}, ""), exits(2));
  EXPECT_THAT(folder.run({"evaluate.0.hyp_file=a.tmx"}), exits(2, "would overwrite"));
}

TEST(CrossValidation, TestsEachPairOnceInRunsOfOneSetting) {
  const TableRun folder(toy_translations(12, 1));
  folder.write("t.yaml", replace_all(kTableExperiment, "a.tmx#fr, ref_file: a.jsonl#2",
                                     "'{EXP}/test.src', ref_file: '{EXP}/test.trg'") +
                             "sweep: !Sweep {folds: 3}\n");
  EXPECT_THAT(folder.run(), exits(2, "folds needs a !PrepareCorpus"));
  folder.write("t.yaml",
               folder.read("t.yaml") +
                   "preproc: !PreprocRunner {tasks: [!PrepareCorpus {train: [a.tsv#1, a.tsv#2], "
                   "folder: '{EXP}'}]}\n");
  EXPECT_THAT(folder.run({"train.run_for_steps=1"}).out, HasSubstr("accuracy\n3 "));
  std::set<std::string> tested;
  for (const char* fold : {"1", "2", "3"}) {
    const std::string text = folder.read(fmt::format("t-fold={}/test.src", fold));
    for (const std::string_view line : split(trim(text), '\n'))
      EXPECT_TRUE(tested.emplace(line).second);
  }
  EXPECT_EQ(tested.size(), 12);
}

TEST(OutputControl, ReachesTheCommand) {
  Grid rows = toy_translations(100, 1);
  rows.push_back({"so\u00A0so", "so"});
  const TableRun folder(rows);
  ASSERT_THAT(folder.run(), exits(0));
  const std::string source = "chien voit noir chat.\n";
  const auto output = [&](const Strings& flags) { return folder.predict(flags, source).out; };
  const std::string plain = "wulu ye jakuma finman.\n";
  ASSERT_EQ(output({}), plain);
  EXPECT_EQ(folder.predict({}, "chien\u00A0voit\u00A0noir\u202Fchat.\n").out, plain);

  folder.write("terms.csv", "fr,bam\nvoit,ye\nchat,muso\nfemme,so\n");
  EXPECT_THAT(output({"--glossary", "terms.csv"}), AllOf(HasSubstr(" ye "), HasSubstr("muso")));
  EXPECT_THAT(output({"--prefix", "den "}), testing::StartsWith("den "));
  folder.write("starts", "\nmuso\n");
  EXPECT_THAT(folder.predict({"--prefix-file", "starts"}, source + source).out,
              testing::StartsWith(plain + "muso"));
  EXPECT_THAT(folder.predict({"--prefix-file", "starts"}, source + source + source),
              exits(2, "has 2 lines"));
  EXPECT_THAT(folder.predict({"--prefix-file", "starts"}, source), exits(2, "the input has fewer"));
  folder.write("terms.csv", "chat,jakuma\nchien,jak\n");
  EXPECT_THAT(" " + output({"--glossary", "terms.csv"}),
              AllOf(testing::ContainsRegex(" jak[ .]"), HasSubstr(" jakuma")));
  EXPECT_THAT(folder.predict({"--prefix", "猫"}, source),
              exits(2, ":1: the model's vocabulary cannot spell"));

  EXPECT_EQ(output({"--top-k", "1", "--temperature", "9"}), plain);
  EXPECT_EQ(output({"--top-p", "0.001"}), plain);
  EXPECT_NE(output({"--temperature", "9", "--seed", "1"}),
            output({"--temperature", "9", "--seed", "2"}));
  EXPECT_THAT(folder.predict({"--top-p", "2"}, source), exits(2, "top_p must be"));
  EXPECT_NE(folder.predict({"--no-repeat-ngram-size", "1"}, "chat voit noir chat.\n").out,
            folder.predict({}, "chat voit noir chat.\n").out);

  const auto best =
      nlohmann::json::parse(output({"--json", "--token-scores", "--alignments"}))["candidates"][0];
  double sum = 0;
  for (const auto& token : best["tokens"]) sum += token["score"].get<double>();
  EXPECT_NEAR(sum, best["score"].get<double>(), 1e-4);
  EXPECT_EQ(best["tokens"].back()["text"], "</s>");
  EXPECT_EQ(best["alignment"]["words"].get<Strings>(),
            (Strings{"wulu", "ye", "jakuma", "finman."}));
  EXPECT_EQ(best["alignment"]["links"].size(), 4);
}

TEST(LexicalTranslator, WeighsThePhrasesAgainstItsTranslator) {
  const TableRun folder;
  ASSERT_THAT(folder.run({"train.run_for_steps=1"}), exits(0));
  const std::string alone = folder.predict({}, "chat aime Kayes.\n").out;
  folder.write("wrong", repeat("so\n", 100));
  folder.write("t.yaml", R"(!Experiment
name: guided
model: !LexicalTranslator {translator: !LoadSerialized {filename: models/t.mod, path: model}}
train: !SimpleTrainingRegimen
  corpora: [!Corpus {src_file: a.tsv#1, trg_file: wrong, is_made_up: true}, !Corpus {src_file: a.tsv#1, trg_file: a.tsv#2}]
  trainer: !SimpleSGDTrainer {e0: 0}
  run_for_steps: 1
)");
  ASSERT_THAT(folder.run(), exits(0));
  const auto guided = [&](const Strings& settings) {
    return xtrain(folder, Strings{"predict", "models/guided.mod"} + set(settings),
                  "chat aime Kayes.\n")
        .out;
  };
  EXPECT_EQ(guided({"model.translator_weight=0.01"}), "jakuma kanu Kayes.\n");
  EXPECT_EQ(guided({"model.translator_weight=1", "model.lexicon_weight=0"}), alone);
  EXPECT_THAT(folder.read("models/guided.mod.data/model.phrases.txt"),
              Not(HasSubstr("\nchat\tso\t")));
}

TEST(GuidanceTuningTask, LeavesTheModelWithTheGuidanceThatScoresBest) {
  const TableRun folder;
  ASSERT_THAT(folder.run(), exits(0));
  // The phrases are those of a wrong corpus, and strong enough to mislead at all but the least.
  folder.write("wrong", replace_all(column_text(toy_translations(100, 1), 1), "wulu", "so"));
  folder.write("t.yaml", R"(!Experiment
name: guided
model: !LexicalTranslator
  {translator: !LoadSerialized {filename: models/t.mod, path: model}, lexicon_weight: 1.5}
train: !SimpleTrainingRegimen
  src_file: a.tsv#1
  trg_file: wrong
  trainer: !SimpleSGDTrainer {e0: 0}
  run_for_steps: 1
)");
  const auto guided = [&] {
    return xtrain(folder, {"predict", "models/guided.mod"}, "chien voit noir chat.\n").out;
  };
  ASSERT_THAT(folder.run(), exits(0));
  EXPECT_EQ(guided(), "so ye jakuma finman.\n");
  const std::string task =
      "!GuidanceTuningTask {src_file: a.tsv#1, ref_file: a.tsv#2, max_num_sents: 40}";
  EXPECT_THAT(folder.run({"evaluate=" + task}), exits(2, "belongs among the dev_tasks"));
  ASSERT_THAT(xtrain(folder, {"t.yaml", "--overwrite", "--set", "train.dev_tasks=" + task}),
              exits(0));
  EXPECT_EQ(guided(), "wulu ye jakuma finman.\n");
}

}  // namespace xtrain::test
