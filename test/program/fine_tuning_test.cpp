#include "test/support/program.h"
#include "test/support/toy_amr.h"
#include "test/support/toy_treebank.h"
#include "xtrain/base/strings.h"

namespace xtrain::test {
namespace {

const std::string kOtherLetters = "ọ ẹ\nẹ ṣ？\nṣ ọ²\nọ\u200Cṣ\u00A0ẹ\n";

// Runs the experiment `name`, which is out/PARENT.mod with changes.
Outcome tune(const Scratch& folder, const std::string& parent, const std::string& changes,
             const std::string& name = "tuned") {
  folder.write("tune.yaml",
               fmt::format("{}: !LoadSerialized {{filename: out/{}.mod, overwrite: [{{path: "
                           "exp_global, val: !ExpGlobal {{model_file: 'out/{{EXP}}.mod'}}}}, "
                           "{{path: evaluate, val: []}}, {}]}}",
                           name, parent, changes));
  return xtrain(folder, {"tune.yaml", "--threads", "1"});
}

std::string change(std::string_view path, std::string_view value) {
  return fmt::format("{{path: {}, val: {}}}, ", path, value);
}

// One update that moves nothing.
const std::string kStandingStill =
    change("train.trainer", "!SimpleSGDTrainer {e0: 1e-20}") + change("train.run_for_steps", "1");

Outcome predicted(const Scratch& folder, const std::string& model, const std::string& input,
                  const Strings& options = {}) {
  return xtrain(
      folder, Strings{"predict", "out/" + model + ".mod", "-i", input, "--threads", "1"} + options);
}

// The first release's model, with subwords in NFKC and the tags <1> and <2>.
class StoredWithTags : public testing::Test {
 protected:
  void SetUp() override {
    copy(XTRAIN_SOURCE_DIR "/test/fixtures/v1-tags", folder.path(),
         std::filesystem::copy_options::recursive);
    folder.write("new.trg", kOtherLetters);
  }

  Outcome with_tag(const std::string& model, const std::string& tag) const {
    return predicted(folder, model, "text.src", {"--src-tag", tag});
  }

  Scratch folder;
  const std::string new_corpus =
      change("train.corpora", "!Corpus {src_file: text.src, trg_file: new.trg, src_tag: <yo>}");
};

}  // namespace

TEST_F(StoredWithTags, PredictsAsItDid) {
  EXPECT_EQ(predicted(folder, "tiny", "odd.src", {"--src-tag", "<1>"}).out,
            folder.read("out/tiny.hyp"));
}

TEST_F(StoredWithTags, NeedsOneOfItsTags) {
  EXPECT_THAT(predicted(folder, "tiny", "text.src"), exits(2, "--src-tag with one of <1>, <2>"));
  EXPECT_THAT(with_tag("tiny", "a"), exits(2, "not trained with the tag 'a'; --src-tag takes <1>"));
  folder.write("tagged", "<2> a b\n\n<1> a b\n");
  EXPECT_EQ(predicted(folder, "tiny", "tagged").out, "p q\n\nx y?\n");
  for (const char* task : {"!DecodingEvalTask {src_file: text.src}",
                           "!LossEvalTask {src_file: text.src, ref_file: one.trg}"}) {
    EXPECT_THAT(tune(folder, "tiny", change("train", "null") + change("evaluate", task)),
                exits(2, "text.src:1: each corpus of this model had a tag, so it needs src_tag"));
  }
}

TEST_F(StoredWithTags, AnEnsembleNeedsThemToo) {
  folder.write("e.yaml", R"(!Experiment {name: e, exp_global: !ExpGlobal {model_file: out/e.mod},
      model: !EnsembleTranslator {models: [!LoadSerialized {filename: out/tiny.mod, path: model}]}})");
  ASSERT_THAT(xtrain(folder, {"e.yaml"}), exits(0));
  remove(folder / "out/tiny.mod");
  EXPECT_THAT(predicted(folder, "e", "text.src"), exits(2, "one of <1>, <2>"));
}

TEST_F(StoredWithTags, LearnsNewCharactersAndTags) {
  ASSERT_THAT(tune(folder, "tiny", new_corpus), exits(0, "model.src_reader gains 8 tokens"));
  remove(folder / "out/tiny.mod");
  EXPECT_EQ(with_tag("tuned", "<yo>").out, kOtherLetters);
  EXPECT_THAT(with_tag("tuned", "<1>"), exits(0));
  EXPECT_THAT(predicted(folder, "tuned", "text.src"), exits(2, "one of <1>, <2>, <yo>"));
}

TEST_F(StoredWithTags, KeepsWhatItKnewAsItGrows) {
  ASSERT_THAT(tune(folder, "tiny", new_corpus + kStandingStill), exits(0, "gains"));
  EXPECT_EQ(with_tag("tuned", "<1>").out, folder.read("one.trg"));
  EXPECT_EQ(with_tag("tuned", "<2>").out, folder.read("two.trg"));
}

TEST_F(StoredWithTags, ResumesFineTuningToTheSameBytes) {
  const auto run_for = [&](const char* epochs, const char* name) {
    return tune(folder, "tiny",
                new_corpus + change("train.dev_every_epochs", "1") +
                    change("model.src_reader.sample_train", "true") +
                    change("train.run_for_epochs", epochs),
                name);
  };
  ASSERT_THAT(run_for("5", "unbroken"), exits(0));
  ASSERT_THAT(run_for("2", "resumed"), exits(0));
  ASSERT_THAT(run_for("5", "resumed"), exits(0, "Resuming"));
  EXPECT_TRUE(folder.read("out/resumed.mod.data/weights.safetensors") ==
              folder.read("out/unbroken.mod.data/weights.safetensors"));
}

TEST_F(StoredWithTags, GrowsOnlyInTrainingAndOnlyInItsVocabularies) {
  const std::string subwords = ".mod.data/model.src_reader.spm";
  const std::string corpus = replace_all(new_corpus, "<yo>", "<1>");
  ASSERT_THAT(tune(folder, "tiny", corpus + change("train.run_for_epochs", "0")), exits(0));
  EXPECT_TRUE(folder.read("out/tuned" + subwords) == folder.read("out/tiny" + subwords));
  // It is wider by as much as the vocabulary is longer.
  EXPECT_THAT(tune(folder, "tiny", new_corpus + change("model.ff_dim", "16"), "wider"),
              exits(2, "but the config makes it"));
}

TEST(FineTuning, AddsWordsToPartsThatAreLoadedOneByOne) {
  const Toy toy;
  ASSERT_THAT(xtrain(toy, toy_command({"model=!DefaultTranslator {trg_reader: !Ref "
                                       "model.src_reader, src_reader: !PlainTextReader {vocab: "
                                       "!Vocab {vocab_file: vocab}}}"})),
              exits(0));
  toy.write("new.src", "a ж\nж b\n");
  toy.write("new.trg", "ọ A\nB ṣ\n");
  std::string parts;
  for (const char* name : {"src_reader", "trg_reader", "src_embedder", "decoder"}) {
    parts += fmt::format("{0}: !LoadSerialized {{filename: out/toy.mod, path: model.{0}}}, ", name);
  }
  toy.write("new.yaml", "!Experiment {name: new, model: !DefaultTranslator {" + parts + R"(},
      exp_global: !ExpGlobal {model_file: out/new.mod, default_layer_dim: 16, dropout: 0},
      train: !SimpleTrainingRegimen {src_file: new.src, trg_file: new.trg, run_for_epochs: 80,
                                     dev_every_epochs: 80, trainer: !AdamTrainer {alpha: 0.02}}})");
  ASSERT_THAT(xtrain(toy, {"new.yaml", "--threads", "1"}), exits(0, "gains 3 tokens"));
  EXPECT_EQ(predicted(toy, "new", "new.src").out, toy.read("new.trg"));
}

TEST(FineTuning, AddsLabelsAndLeavesEachOldOneItsWeights) {
  for (const std::string parser :
       {"!BiaffineParser {arc_dim: 16, label_dim: 8}", "!TransitionParser {hidden_dim: 24}"}) {
    const ToyTreebank toy;
    ASSERT_THAT(xtrain(toy, toy_command({"model.steps.0.crf=[upos, NER]", "model.steps.1=" + parser,
                                         "train.run_for_epochs=30"})),
                exits(0));
    const std::string renamed = replace_all(toy.read("train.conllu"), "NOUN", "THING");
    toy.write("new.conllu", replace_all(renamed, "nsubj", "agent"));
    const std::string data =
        change("train.src_file", "new.conllu") + change("train.dev_tasks", "[]");

    ASSERT_THAT(tune(toy, "toy", data + kStandingStill, "still"), exits(0, "1 'relations' label"));
    EXPECT_EQ(predicted(toy, "still", "dev.conllu").out, toy.read("out/toy.hyp"));

    ASSERT_THAT(tune(toy, "toy", data), exits(0));
    EXPECT_THAT(predicted(toy, "tuned", "dev.conllu").out,
                AllOf(HasSubstr("THING"), HasSubstr("agent"), Not(HasSubstr("NOUN"))));
  }
}

TEST(FineTuning, AddsTheWordsOfAnotherFormatToAnEncoderThatIsLoadedAlone) {
  const ToyTreebank toy;
  ASSERT_THAT(xtrain(toy, toy_command({"train.run_for_epochs=1"})), exits(0));
  toy.write("names", repeat("ọmọ\tO\nÈkó\tB-LOC\n\n", 2));
  toy.write("new.yaml", R"(!Experiment {name: new, exp_global: !ExpGlobal {model_file: out/new.mod},
      model: !Tagger {reader: !ColumnReader {}, columns: entity, hidden_dim: 8,
                      encoder: !LoadSerialized {filename: out/toy.mod, path: model.encoder}},
      train: !SimpleTrainingRegimen {src_file: names, run_for_epochs: 1}})");
  ASSERT_THAT(xtrain(toy, {"new.yaml", "--threads", "1"}), exits(0));
  EXPECT_THAT(toy.read("out/new.mod.data/model.encoder.embedders.0.values.txt"),
              HasSubstr("ọmọ\n"));
  EXPECT_THAT(toy.read("out/new.mod.data/model.encoder.embedders.1.characters.txt"),
              HasSubstr("ọ\n"));
}

TEST(FineTuning, AddsNumberedLabelsWhenTheScorerIsGivenRoom) {
  const Scratch folder;
  folder.write("src", "2\n3\n4\n");
  folder.write("old", "0\n1\n1\n");
  folder.write("new", "0\n1\n2\n");
  folder.write("e.yaml", R"(!Experiment {name: e,
      exp_global: !ExpGlobal {model_file: out/e.mod, default_layer_dim: 16, dropout: 0},
      model: !SequenceClassifier {src_reader: !PlainTextReader {vocab_size: 5},
                                  trg_reader: !IDReader {}, scorer: !Softmax {vocab_size: 2}},
      train: !SimpleTrainingRegimen {src_file: src, trg_file: old, run_for_epochs: 60,
                                     dev_every_epochs: 60, trainer: !AdamTrainer {alpha: 0.03}}})");
  ASSERT_THAT(xtrain(folder, {"e.yaml", "--threads", "1"}), exits(0));
  ASSERT_THAT(
      tune(folder, "e", change("train.trg_file", "new") + change("model.scorer.vocab_size", "3")),
      exits(0));
  EXPECT_EQ(predicted(folder, "tuned", "src").out, folder.read("new"));
}

TEST(FineTuning, AddsRolesAndConcepts) {
  const ToyAmr toy;
  ASSERT_THAT(xtrain(toy, toy_command({"train.run_for_epochs=2"})), exits(0));
  toy.write("new.amr", repeat("# ::snt ọmọ sùn\n(s / sleep-01 :sleeper (c / child))\n\n", 3) +
                           "# ::snt hunds cats\n(h / hundo :op1 (c / cato))\n");
  ASSERT_THAT(tune(toy, "toy",
                   change("train.src_file", "new.amr") + change("train.dev_tasks", "[]") +
                       change("train.run_for_epochs", "80")),
              exits(0, "gains 1 'edits' label"));
  EXPECT_THAT(predicted(toy, "tuned", "new.amr").out, HasSubstr(":sleeper (c / child)"));
}

}  // namespace xtrain::test
