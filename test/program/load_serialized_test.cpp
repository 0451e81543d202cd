#include "test/support/program.h"

namespace xtrain::test {
namespace {

// Experiments that load out/toy.mod, a trained LSTM translator whose vocabulary file is gone.
class LoadSerialized : public testing::Test {
 protected:
  void SetUp() override {
    static const Toy kParent;
    static const Outcome kRun = xtrain(
        kParent,
        toy_command({R"(model=!DefaultTranslator {trg_reader: !Ref model.src_reader,
                                   src_reader: !PlainTextReader {vocab: !Vocab {vocab_file: vocab}},
                                   inference: !AutoRegressiveInference {search_strategy: !BeamSearch {beam_size: 3}}})",
                     "train.run_for_epochs=15", "train.reload_command=touch command-ran; true",
                     "train.reload_wait=true", "evaluate.0.src_file={SET}.src",
                     "evaluate.0.ref_file={SET}.trg"}) +
            Strings{"-D", "SET=dev"});
    ASSERT_THAT(kRun, exits(0));
    copy(kParent / "out", toy / "out", std::filesystem::copy_options::recursive);
    remove(toy / "vocab");
  }

  Outcome run(const std::string& yaml, const Strings& options = {}) const {
    toy.write("new.yaml", yaml);
    return xtrain(toy, Strings{"new.yaml", "--threads", "1"} + options);
  }

  Outcome run_whole(const std::string& overwrite) const {
    return run("child: !LoadSerialized {filename: '{EXP_DIR}/out/toy.mod', overwrite: [" +
               overwrite + "]}");
  }

  Toy toy;
  const std::string model = "!LoadSerialized {filename: out/toy.mod, path: model}";
  const std::string decoding = "evaluate: !DecodingEvalTask {src_file: dev.src}";
};

}  // namespace

TEST_F(LoadSerialized, EvaluatesAFinishedModel) {
  EXPECT_THAT(run_whole("{path: train, val: null}, {path: status, val: null}"), exits(0));
  EXPECT_EQ(toy.read("out/child.hyp"), toy.read("out/toy.hyp"));
}

TEST_F(LoadSerialized, FineTunesWithItsOwnCountersAndWithoutTheParentsCommand) {
  const std::string parent = toy.weights();
  const std::string changes =
      "{path: train.dev_zero, val: true}, {path: exp_global.dropout, val: 0.2}, ";
  EXPECT_THAT(
      run_whole(changes + "{path: train.run_for_epochs, val: 1}"),
      AllOf(exits(0, "reload_command of a loaded model is dropped"), exits(0, "of 6, saved")));
  EXPECT_FALSE(exists(toy / "command-ran"));
  EXPECT_TRUE(toy.weights() == parent);
  EXPECT_THAT(toy.read("out/child.mod"),
              AllOf(HasSubstr("var_dropout: 0.2"), Not(HasSubstr("var_dropout: 0.1"))));

  const std::string log = toy.read("out/child.log.jsonl");
  double best = -1e9;
  for (const nlohmann::json& record : toy.records("checkpoint")) {
    best = std::max<double>(best, record["deciding_score"]);
  }
  EXPECT_NEAR(nlohmann::json::parse(log.substr(0, log.find('\n')))["deciding_score"].get<double>(),
              best, 1e-6);

  EXPECT_THAT(run_whole(changes + "{path: train.run_for_epochs, val: 2}"),
              exits(0, "Resuming child after 6"));
  remove_all(toy / "out/toy.mod.data");
  remove(toy / "out/toy.mod");
  EXPECT_EQ(xtrain(toy, {"predict", "out/child.mod", "-i", "dev.src"}).out,
            toy.read("out/child.hyp"));
}

TEST_F(LoadSerialized, RunsACommandThatTheNewFileStates) {
  EXPECT_THAT(run_whole("{path: train.reload_command, val: touch stated; true}"), exits(0));
  EXPECT_TRUE(exists(toy / "stated"));
}

TEST_F(LoadSerialized, AnEnsembleOfAModelWithItselfDecodesAsThatModel) {
  const Outcome outcome = run(
      fmt::format(R"(!Experiment {{name: e, {1}, model: !EnsembleTranslator {{models: [{0}, {0}],
      inference: !LoadSerialized {{filename: out/toy.mod, path: model.inference}}}}}})",
                  model, decoding));
  EXPECT_THAT(outcome, exits(0));
  EXPECT_THAT(outcome.out, testing::StartsWith(toy.read("out/toy.hyp") + "Experiment"));
}

TEST_F(LoadSerialized, TakesPartsAndCopiesInWhatTheyReferTo) {
  std::string parts;
  for (const char* name : {"src_reader", "trg_reader", "src_embedder", "encoder", "attender",
                           "decoder", "inference"}) {
    parts += fmt::format("{0}: !LoadSerialized {{filename: out/toy.mod, path: model.{0}}}, ", name);
  }
  const std::string yaml =
      "!Experiment {name: e, model: !DefaultTranslator {" + parts + "}, " + decoding + "}";
  EXPECT_THAT(run(yaml).out, testing::StartsWith(toy.read("out/toy.hyp")));
  const Outcome replaced =
      run(yaml, Strings{"--overwrite"} + set({"model.decoder.scorer=!Softmax {}"}));
  EXPECT_THAT(replaced, exits(0));
  EXPECT_THAT(replaced.out, Not(testing::StartsWith(toy.read("out/toy.hyp"))));
}

TEST_F(LoadSerialized, ExplainsMistakes) {
  EXPECT_THAT(run("a: !LoadSerialized {filename: absent}"),
              exits(2, "new.yaml:1:31: error: cannot read absent"));
  EXPECT_THAT(run("a: !LoadSerialized {filename: out/toy.mod, path: modl}"),
              exits(2, "has no 'modl'"));
  EXPECT_THAT(
      run(R"(!Experiment {name: e, model: !LoadSerialized {filename: out/toy.mod, path: model, overwrite: [
                    {path: encoder, val: !Ref {path: ""}}, {path: encoder.name, val: x}]}})"),
      exits(2, "leads out of the loaded part"));
  EXPECT_THAT(run("toy: !LoadSerialized {filename: out/toy.mod}"), exits(2, "would overwrite"));
  EXPECT_THAT(run_whole("{path: train.run_for_epoch, val: 1}"),
              exits(2, "did you mean 'run_for_epochs'?"));
  EXPECT_THAT(run_whole("{path: model.attender.hidden_dim, val: 3}"),
              exits(2, "but the config makes it"));
  EXPECT_THAT(run_whole("{path: model.src_reader.vocab.vocab_file, val: other}"),
              exits(0, "keeps what it was trained with"));
}

TEST_F(LoadSerialized, FallsBackWhereADefaultPointedIntoWhatIsGone) {
  ASSERT_THAT(
      run_whole("{path: evaluate, val: !LossEvalTask {src_file: dev.src, ref_file: dev.trg}}"),
      exits(0));
  EXPECT_THAT(
      run("a: !LoadSerialized {filename: out/child.mod, overwrite: [{path: train, val: null}]}"),
      exits(0, "Loss: "));
}

TEST_F(LoadSerialized, ExpandsPlaceholdersAgain) {
  const auto lines = [&](const std::string& change) {
    EXPECT_THAT(
        run("a: !LoadSerialized {filename: out/toy.mod, overwrite: [{path: train, val: null}, " +
                change + "]}",
            {"--overwrite", "--set", "evaluate.0.hyp_file=hyp"}),
        exits(0));
    return std::ranges::count(toy.read("hyp"), '\n');
  };
  EXPECT_EQ(lines("{path: exp_global.placeholders.SET, val: train}"), Toy::kTrainPairs);
  EXPECT_EQ(lines("{path: exp_global, val: !ExpGlobal {placeholders: {OTHER: 1}}}"),
            Toy::kDevPairs);
}

TEST_F(LoadSerialized, EvaluatesAgainOnceTheParentHasChanged) {
  ASSERT_THAT(run_whole("{path: train, val: null}"), exits(0));
  EXPECT_THAT(run_whole("{path: train, val: null}"), exits(0, "already finished"));
  ASSERT_THAT(run("other: !LoadSerialized {filename: out/toy.mod, overwrite: {path: "
                  "train.run_for_epochs, val: 1}}"),
              exits(0));
  toy.write("out/toy.mod.data/weights.safetensors",
            toy.read("out/other.mod.data/weights.safetensors"));
  EXPECT_THAT(run_whole("{path: train, val: null}"), exits(0, "Evaluating child"));
}

}  // namespace xtrain::test
