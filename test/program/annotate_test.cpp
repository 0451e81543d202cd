#include "test/support/toy_treebank.h"
#include "xtrain/base/strings.h"

namespace xtrain::test {
namespace {

const std::vector<size_t> kPredictedColumns{2, 3, 5, 6, 7};

// Trained once for all tests: a segmenter, a tagger and a parser.
const ToyTreebank& trained_pipeline() {
  static const ToyTreebank kToy;
  static const Outcome kRun = xtrain(
      kToy,
      toy_command(
          {"model.segmenter=!Segmenter {emb_dim: 8, buckets: 512, transducer: !BiLSTMSeqTransducer "
           "{hidden_dim: 16}}",
           R"(train=!SameBatchMultiTaskTrainingRegimen {trainer: !AdamTrainer {alpha: 0.02}, tasks: [
           !SimpleTrainingTask {name: all, src_file: train.conllu, run_for_steps: 150, dev_every_epochs: 200},
           !SimpleTrainingTask {name: cut, src_file: train.conllu, model: !Ref model.segmenter}]})"}));
  EXPECT_THAT(kRun, exits(0));
  return kToy;
}

Outcome annotate(const std::string& input, const Strings& options = {}) {
  return xtrain(trained_pipeline(), Strings{"predict", "out/toy.mod", "--threads", "1"} + options,
                input);
}

const std::string kOwnerSentence =
    "1-2\tAnn's\t_\t_\t_\t_\t_\t_\t_\t_\n"
    "1\tAnn\tAnn\tPROPN\t_\t_\t3\tnmod:poss\t_\tNER=B-PER\n"
    "2\t's\t's\tPART\t_\t_\t1\tcase\t_\tNER=O\n"
    "3\tdogs\tdog\tNOUN\t_\tNumber=Plur\t4\tnsubj\t_\tNER=O\n"
    "4\twatched\twatch\tVERB\t_\t_\t0\troot\t_\tSpaceAfter=No|NER=O\n"
    "5\t.\t.\tPUNCT\t_\t_\t4\tpunct\t_\tNER=O\n\n";

}  // namespace

TEST(Annotate, TakesRawTextToFullConllu) {
  const std::string comments = "# sent_id = {}\n# text = Ann's dogs watched.\n";
  const auto sentence = [&](int id) {
    return replace_all(comments, "{}", std::to_string(id)) + kOwnerSentence;
  };
  const std::string first = replace_all(
      replace_all(sentence(1), "\t_\n1\t", "\tSpacesBefore=\\n|SpacesAfter=\\s\\s\n1\t"),
      "nsubj\t_\t", "nsubj\t_\tSpacesAfter=\\n|");
  const auto ending_in = [&](int id, const std::string& spaces) {
    return replace_all(sentence(id), "punct\t_\t", "punct\t_\tSpacesAfter=" + spaces + "|");
  };
  EXPECT_EQ(
      annotate("\nAnn's  dogs\nwatched. Ann's dogs watched.\n \nAnn's dogs watched.").out,
      "# newpar\n" + first + ending_in(2, R"(\n\s\n)") + "# newpar\n" + ending_in(3, R"(\n)"));
  EXPECT_THAT(annotate("Ann's dogs watched.", {"--task", "cut"}).out,
              HasSubstr("2\t's\t_\t_\t_\t_\t_\t_\t_\t_\n"));
  EXPECT_THAT(annotate("Ann's", {"--task", "cut", "--set", "model.inference.input=tokens"}).out,
              HasSubstr("1\tAnn's\t"));
  EXPECT_THAT(annotate("", {"--task", "cat"}),
              exits(2, "has no task 'cat'; --task takes all, cut"));
}

TEST(Annotate, KeepsEveryLineAndColumnThatItDoesNotPredict) {
  std::string gold =
      "# any comment\n" + replace_all(kOwnerSentence, "\tNOUN\t_\t", "\tNOUN\tx y\t");
  gold = replace_all(gold, "5\t.\t", "4.1\tgone\tgo\tVERB\t_\t_\t_\t_\t4:conj\tA=b\n5\t.\t") +
         "# alone\n\n";
  const std::string input = without_columns(gold, kPredictedColumns);
  EXPECT_EQ(annotate(input).out, gold);
  EXPECT_EQ(
      annotate("\xEF\xBB\xBF\n" + replace_all(replace_all(input, "\n\n", "\n\t\n\n"), "\n", "\r\n"))
          .out,
      gold);
}

TEST(Annotate, TakesTokenisedLinesAndNumbersThem) {
  const Outcome outcome =
      annotate("\nAnn 's dogs watched .\n", {"--set", "model.inference.input=tokens"});
  EXPECT_THAT(
      outcome.out,
      testing::StartsWith("# sent_id = 2\n# text = Ann 's dogs watched .\n1\tAnn\tAnn\tPROPN"));
}

TEST(Annotate, ComposesAccentsAsConlluRequires) {
  for (const char* input : {"model.inference.input=tokens", "model.inference.input=text"}) {
    EXPECT_THAT(annotate("cafe\u0301\n", {"--set", input}).out, HasSubstr("\u00e9")) << input;
  }
}

TEST(Annotate, AddsLabelsThatALoadedModelLacksAndTakesANewHead) {
  const ToyTreebank toy;
  toy.write("new.conllu", replace_all(toy.read("dev.conllu"), "NOUN", "THING"));
  toy.write("tune.yaml", R"(tuned: !LoadSerialized
  filename: out/toy.mod
  overwrite: [{path: train.src_file, val: new.conllu}]
renewed: !LoadSerialized
  filename: out/toy.mod
  overwrite:
    - {path: train.src_file, val: new.conllu}
    - {path: model.steps.0, val: !Tagger {reader: !ConlluReader {}, hidden_dim: 8}}
)");
  ASSERT_THAT(xtrain(toy, toy_command({"train.run_for_epochs=2"})), exits(0));
  EXPECT_THAT(xtrain(toy, {"tune.yaml", "tuned", "--threads", "1"}),
              exits(0, "model.steps.0 gains 1 'upos' label"));
  const Outcome renewed = xtrain(toy, {"tune.yaml", "renewed", "--threads", "1"});
  EXPECT_THAT(renewed, exits(0));
  EXPECT_THAT(renewed.err, Not(HasSubstr("has no label")));
}

TEST(Annotate, RunsWithEveryDefaultAndRefusesWhatDoesNotFit) {
  const ToyTreebank toy;
  const auto run = [&](const std::string& setting) {
    return xtrain(toy,
                  toy_command({"train.run_for_epochs=0", "evaluate.0.eval_metrics=las", setting}) +
                      Strings{"--overwrite"});
  };
  EXPECT_THAT(run(R"(model=!Pipeline {reader: !ConlluReader {}, encoder: !WordEncoder {},
                       steps: !BiaffineParser {}, segmenter: !Segmenter {}})"),
              exits(0));
  EXPECT_THAT(run("model.steps.0.columns=UPOS"), exits(2, "did you mean 'upos'?"));
  EXPECT_THAT(run("evaluate.0.eval_metrics=bleu"), exits(2, "compare lines"));
  EXPECT_THAT(run("model.steps=!Tagger {encoder: !ColumnEmbedder {}}"),
              exits(2, "no step reads model.encoder"));
}

TEST(Annotate, NamesTheFileLineAndSentenceOfAFault) {
  EXPECT_THAT(annotate("# sent_id = a\n1\tdog\t_\n"),
              exits(2, ":2: expected 10 columns with tabs between them, got 3 (sentence a)"));
  const ToyTreebank toy;
  const std::string good = toy.read("train.conllu");
  const std::string bad =
      "# sent_id = loop\n" + replace_all(kOwnerSentence, "\t0\troot", "\t5\troot");
  const std::string place =
      fmt::format(".conllu:{}: the heads form a cycle through word 4 (sentence loop)",
                  std::ranges::count(good, '\n') + 6);
  toy.write("bad.conllu", good + bad);
  for (const char* file : {"model.reader.train_files", "train.src_file",
                           "train.dev_tasks.0.src_file", "evaluate.0.src_file"}) {
    EXPECT_THAT(xtrain(toy, toy_command({std::string(file) + "=bad.conllu"})),
                exits(2, "bad" + place))
        << file;
    EXPECT_FALSE(exists(toy / "out/toy.mod"));
  }
}

TEST(Annotate, RefusesAPartThatNoTaskTrains) {
  const ToyTreebank toy;
  EXPECT_THAT(xtrain(toy, toy_command({"model.segmenter=!Segmenter {}"})),
              exits(2, "no task trains model.segmenter"));
  for (const char* setting : {"model.loss_weight=[1, 0]", "train.model=!Ref model.steps.0"})
    EXPECT_THAT(xtrain(toy, toy_command({setting})), exits(2, "no task trains model.steps.1"));
  EXPECT_FALSE(exists(toy / "out/toy.mod"));
}

TEST(Annotate, LearnsAndWritesColumnFiles) {
  const ToyTreebank toy;
  const std::string gold =
      "-DOCSTART- O\n\nNew B-LOC\nYork I-LOC\nsleeps O\n\nAnn B-PER\nsleeps O\n\n";
  toy.write("names", repeat(gold, 8));
  const Outcome run = xtrain(
      toy,
      toy_command(
          {R"(model=!Tagger {reader: !ColumnReader {}, columns: entity, crf: entity, hidden_dim: 8,
                 encoder: !CharacterEmbedder {emb_dim: 8}})",
           "train.src_file=names", "train.dev_tasks.0.src_file=names", "evaluate.0.src_file=names",
           "evaluate.0.eval_metrics=span_f1"}));
  ASSERT_THAT(run, exits(0));
  EXPECT_EQ(toy.results()["scores"][0]["value"], 1);
  const Strings predict{"predict", "out/toy.mod"};
  EXPECT_EQ(xtrain(toy, predict, replace_all(gold, "B-", "wrong-")).out, gold);
  for (const char* input : {"New\nYork\nsleeps\n", "New York sleeps\n"}) {
    EXPECT_EQ(xtrain(toy, predict, input).out, "New\tB-LOC\nYork\tI-LOC\nsleeps\tO\n\n");
  }
  EXPECT_THAT(xtrain(toy, predict, "Ann sleeps\nNew York\n").out, HasSubstr("\nYork\t"));
  for (const std::string& other :
       Strings{"EU NNP B-NP B-ORG\nrejects VBZ B-VP O\n", toy.read("dev.conllu")}) {
    EXPECT_THAT(xtrain(toy, predict, other), exits(2, "expected 2 columns"));
  }
}

TEST(Annotate, LearnsAndWritesConllxWithItsOwnRootLabel) {
  const ToyTreebank toy;
  const std::string gold = "1\tdogs\tdog\tN\tNN\t_\t2\tSBJ\n2\tbark\tbark\tV\tVB\t_\t0\tROOT\n\n";
  toy.write("old", repeat(gold, 8));
  const Outcome run =
      xtrain(toy, toy_command({"model.reader=!ConllxReader {}", "model.steps.0.columns=upos",
                               "model.steps.1.decoder=eisner", "train.src_file=old",
                               "train.dev_tasks.0.src_file=old", "evaluate.0.src_file=old"}));
  ASSERT_THAT(run, exits(0));
  EXPECT_EQ(xtrain(toy, {"predict", "out/toy.mod"}, without_columns(gold, {3, 6, 7})).out, gold);
}

TEST(Annotate, EvaluateScoresFilesThatAreDividedDifferently) {
  const Scratch folder;
  folder.write("gold", kOwnerSentence);
  folder.write("output",
               "1\tAnn'sdogs\t_\tX\t_\t_\t0\troot\t_\t_\n\n1\twatched\t_\tVERB\t_\t_\t0\troot\t_\t_"
               "\n2\t.\t_\tX\t_\t_\t1\tpunct\t_\t_\n");
  const Strings command{"evaluate", "--hyp", "output", "--ref", "gold", "--json", "--metric"};
  const auto scores = nlohmann::json::parse(xtrain(folder, command + Strings{"las,upos"}).out);
  EXPECT_DOUBLE_EQ(scores["las"], 2.0 * 2 / (3 + 5));
  EXPECT_DOUBLE_EQ(scores["upos"], 2.0 * 1 / (3 + 5));
  EXPECT_THAT(xtrain(folder, command + Strings{"las,bleu"}), exits(2, "ask for them apart"));
}

}  // namespace xtrain::test
