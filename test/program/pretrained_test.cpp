#include "test/support/toy_pretrained.h"
#include "xtrain/text/line_reader.h"

namespace xtrain::test {
namespace {

double headline(const Toy& toy) { return toy.results()["scores"][0]["value"]; }

void remove_sources(const Toy& toy) {
  for (const char* kind : {"bert", "flan", "bart"}) remove_all(toy / kind);
}

// Loads out/<parent>.mod as the experiment `name`.
Outcome load_as(const Toy& toy, const std::string& parent, const std::string& name,
                const std::string& overwrite) {
  toy.write("child.yaml",
            fmt::format("{}: !LoadSerialized {{filename: out/{}.mod, overwrite: [{}]}}", name,
                        parent, overwrite));
  return xtrain(toy, {"child.yaml"});
}

template <class Task>
void expect_to_resume_without_its_source(const Strings& settings) {
  const WithPublished<Task> unbroken;
  const WithPublished<Task> resumed;
  const auto train = [&](const Toy& toy, int steps) {
    EXPECT_THAT(
        xtrain(toy, toy_command(settings + Strings{"train.dev_tasks=[]",
                                                   fmt::format("train.run_for_steps={}", steps)})),
        exits(0));
  };
  train(unbroken, 9);
  train(resumed, 4);
  remove_sources(resumed);
  train(resumed, 9);
  EXPECT_TRUE(resumed.weights() == unbroken.weights());
}

}  // namespace

TEST(Pretrained, AnEncoderLearnsToParseAndThenStandsAlone) {
  const WithPublished<ToyTreebank> toy;
  ASSERT_THAT(
      xtrain(toy, toy_command({kToyBert, "model.encoder.dropout=0", "train.trainer.alpha=0.01"})),
      exits(0, "frozen ones"));
  EXPECT_GT(headline(toy), 0.75);
  remove_sources(toy);
  EXPECT_EQ(xtrain(toy, {"predict", "out/toy.mod", "-i", "dev.conllu"}).out,
            toy.read("out/toy.hyp"));
}

TEST(Pretrained, ATranslatorLearnsAndThenStandsAlone) {
  const WithPublished<Toy> toy;
  ASSERT_THAT(xtrain(toy, toy_command({"model=!PretrainedSeq2Seq {source: bart, dropout: 0}",
                                       "train.src_file=dev.src", "train.trg_file=dev.trg",
                                       "train.run_for_epochs=200", "train.dev_every_epochs=200",
                                       "train.trainer.alpha=0.005"})),
              exits(0));
  remove_sources(toy);
  EXPECT_EQ(xtrain(toy, {"predict", "out/toy.mod"}, toy.read("dev.src") + "\n").out,
            toy.read("dev.trg") + "\n");

  ASSERT_THAT(load_as(toy, "toy", "more", "{path: train, val: null}"), exits(0));
  EXPECT_EQ(toy.read("out/more.hyp"), toy.read("dev.trg"));
}

TEST(Pretrained, ATranslatorLearnsGraphsAndTheirSentences) {
  const WithPublished<ToyAmr> toy;
  const Strings common{"model=!PretrainedSeq2Seq {source: flan, dropout: 0}",
                       "train.src_file=dev.amr", "train.run_for_epochs=150",
                       "train.dev_every_epochs=150", "train.trainer.alpha=0.01"};
  ASSERT_THAT(
      xtrain(toy,
             toy_command(common + Strings{"model.src_reader=!AmrSentenceReader {}",
                                          "model.trg_reader=!AmrReader {shuffle_sibling_steps: 5}",
                                          "model.inference=!AmrInference {}"})),
      exits(0, "switching to the fixed order"));
  EXPECT_EQ("# A toy AMR bank\n\n" + toy.read("out/toy.hyp"), toy.read("dev.amr"));

  toy.write("other.amr", "# ::snt Hi\n(h / hello :AAA 1)\n");
  ASSERT_THAT(load_as(toy, "toy", "other",
                      "{path: train, val: null}, {path: model.trg_reader, val: !AmrReader "
                      "{train_files: other.amr}}"),
              exits(0));
  EXPECT_EQ(toy.read("out/other.hyp"), toy.read("out/toy.hyp"));

  ASSERT_THAT(
      xtrain(toy, toy_command(common + Strings{"name=back", "model.src_reader=!AmrReader {}",
                                               "model.trg_reader=!AmrSentenceReader {}",
                                               "evaluate.0.eval_metrics=wer"})),
      exits(0));
  EXPECT_THAT(toy.read("dev.amr"),
              HasSubstr("::snt " + read_lines(toy / "out/back.hyp").at(0) + "\n"));
}

TEST(Pretrained, AdaptersCanBeAddedToALoadedModelButNotLost) {
  const WithPublished<Toy> toy;
  ASSERT_THAT(xtrain(toy, toy_command({kToyFlan, "evaluate=[]"})), exits(0));
  EXPECT_THAT(load_as(toy, "toy", "adapted", "{path: model.lora_rank, val: 2}"),
              exits(0, "frozen ones"));
  const auto refuses = exits(2, "for which the config has no place");
  EXPECT_THAT(load_as(toy, "adapted", "plain", "{path: model.lora_rank, val: 0}"), refuses);
  EXPECT_THAT(load_as(toy, "adapted", "fewer", "{path: model.frozen_layers, val: 1}"), refuses);
  EXPECT_THAT(xtrain(toy, {"predict", "out/adapted.mod", "--set", "model.lora_rank=0"}), refuses);
}

TEST(Pretrained, LearnsToWriteCharactersThatItsTokenizerLacks) {
  const WithPublished<Toy> toy;
  const auto predicted = [&](const std::string& model) {
    return xtrain(toy, {"predict", "out/" + model + ".mod", "-i", "odd.src", "--threads", "1"}).out;
  };
  toy.write("odd.src", "é\nж\n犬\n");
  toy.write("odd.trg", "A²\n猫？\nC 犬\n");
  const Outcome first =
      xtrain(toy, toy_command({kToyFlan, "train.src_file=odd.src", "train.trg_file=odd.trg",
                               "train.dev_tasks=[]", "train.run_for_epochs=150",
                               "train.dev_every_epochs=150", "evaluate=[]"}));
  ASSERT_THAT(first, exits(0));
  EXPECT_THAT(first.err, Not(HasSubstr("cannot spell")));
  toy.write("odd.src", "e\u0301\nж\n犬\n");
  EXPECT_EQ(predicted("toy"), toy.read("odd.trg"));

  toy.write("odd.trg", "ọ\n猫？\nC ṣ\n");
  ASSERT_THAT(load_as(toy, "toy", "tuned", ""), exits(0, "gains 2"));
  EXPECT_EQ(predicted("tuned"), toy.read("odd.trg"));
}

TEST(Pretrained, ResumesExactlyWithoutItsSource) {
  expect_to_resume_without_its_source<ToyTreebank>(
      {kToyBert, "model.encoder.frozen_layers=1", "train.ema_decay=0.9"});
  expect_to_resume_without_its_source<Toy>({kToyFlan, "model.lora_rank=2"});
  expect_to_resume_without_its_source<Toy>({kToyFlan, "model.lora_rank=2",
                                            "model.frozen_precision=bfloat16",
                                            "model.vocab_size=200", "model.recompute=true"});
}

TEST(Pretrained, LeavesFrozenWeightsOutOfTheStateAndFindsThemAgain) {
  const WithPublished<Toy> toy;
  const auto train = [&](int steps) {
    return xtrain(toy, toy_command({kToyFlan, "model.lora_rank=1", "train.dev_tasks=[]",
                                    "evaluate=[]", fmt::format("train.run_for_steps={}", steps)}));
  };
  ASSERT_THAT(train(2), exits(0));
  EXPECT_LT(file_size(toy.states().back()), toy.weights().size() / 2);
  const Path weights = toy / "out/toy.mod.data/weights.safetensors";
  remove(weights);
  ASSERT_THAT(train(3), exits(0, "Resuming"));

  const std::string published = toy.read("flan/model.safetensors");
  flip_bit(toy / "flan/model.safetensors", published.size() - 4);
  ASSERT_THAT(train(4), exits(0, "Resuming"));
  EXPECT_THAT(toy.weights(), HasSubstr(published.substr(published.size() - 64)));
  flip_bit(weights, toy.weights().size() - 4);
  EXPECT_THAT(train(5), exits(2, "model.embeddings are no longer in their source"));
  toy.write("flan/model.safetensors", published);
  EXPECT_THAT(train(5), exits(0, "Resuming"));
}

TEST(Pretrained, AnEncoderIsTrimmedToItsVocabFilesAndExportedAlone) {
  const ToyTreebank toy;
  TinyModel("roberta", 32).write(toy / "roberta");
  const Strings settings{"model.encoder=!PretrainedEncoder {source: roberta, vocab_size: 1}",
                         "train.run_for_epochs=1"};
  EXPECT_THAT(xtrain(toy, toy_command(settings)), exits(2, "name it in vocab_files"));
  ASSERT_THAT(xtrain(toy, toy_command(settings + Strings{"model.encoder.vocab_files=dev.conllu"})),
              exits(0, "from 300 to 287 tokens"));
  ASSERT_THAT(xtrain(toy, {"export", "out/toy.mod", "--format", "transformers", "-o", "again"}),
              exits(0, "Only the encoder"));
  EXPECT_THAT(toy.read("again/config.json"), HasSubstr("RobertaModel"));
  EXPECT_THAT(
      xtrain(toy, toy_command({"name=again", "model.encoder=!PretrainedEncoder {source: again}",
                               "train.run_for_epochs=1"})),
      exits(0));
}

TEST(Pretrained, ARunThatLostItsStateAndItsSourceSaysSo) {
  const WithPublished<Toy> toy;
  ASSERT_THAT(xtrain(toy, toy_command({kToyFlan, "train.run_for_epochs=0"})), exits(0));
  for (const Path& state : toy.states()) remove(state);
  remove(toy / "out/toy.mod.data/results.json");
  remove(toy / "out/toy.mod.data/weights.safetensors");
  remove(toy / "flan/model.safetensors");
  EXPECT_THAT(xtrain(toy, toy_command({kToyFlan, "train.run_for_epochs=0"})),
              exits(2, "flan has no weights"));
}

TEST(Pretrained, RefusesWhatDoesNotFit) {
  const WithPublished<ToyTreebank> toy;
  const std::map<std::string, std::string> errors{
      {"model.encoder.source=flan",
       "flan has the model_type 't5', which is for a !PretrainedSeq2Seq"},
      {"model.encoder.source=.", ". is no model: it has no config.json"},
      {"model.encoder.window=25", "model.encoder.window is 25, but bert allows at most 24"},
      {"model.encoder.frozen_layers=3", "frozen_layers is 3, but the encoder of bert has 2"},
      {"model.encoder.lora_alpha=3", "lora_alpha needs a lora_rank"},
      {"train.trainer.rate_factors={model.enc: 2}",
       "model.enc is no group of weights, and holds none. The groups are model.encoder, "
       "model.encoder.embeddings"},
      {"train.trainer.rate_factors={model.encoder.embeddings: 2}", "embeddings cannot learn"},
      {"model.encoder=!PretrainedEncoder {source: bert, frozen_layers: 2, lora_rank: 2}",
       "no layer for lora_rank"},
      {"model=!PretrainedSeq2Seq {source: flan, inference: !AmrInference {}}",
       "!AmrInference needs"},
      {"train.trainer.rate_factors={model: 0}", "all weights are frozen"},
      {"model=!PretrainedSeq2Seq {source: flan, src_reader: !PlainTextReader {}}",
       "with its own tokenizer; remove src_reader"}};
  for (const auto& [setting, error] : errors)
    EXPECT_THAT(xtrain(toy, toy_command({kToyBert, setting})), exits(2, error));
}

TEST(Pretrained, TheRecipesRunOnOtherModelsAndFiles) {
  const auto run = [](const Toy& toy, const std::string& recipe, const std::string& source,
                      const std::string& file) {
    Strings command{XTRAIN_SOURCE_DIR "/recipes/" + recipe, "-DOUT=out", "-DSOURCE=" + source,
                    "--threads", "1"};
    for (const char* split : {"TRAIN", "DEV", "TEST"})
      command.push_back(fmt::format("-D{}={}", split, file));
    return xtrain(toy, command + set({"train.run_for_steps=1"}));
  };
  EXPECT_THAT(run(WithPublished<ToyTreebank>(), "ud/pretrained.yaml", "bert", "dev.conllu"),
              exits(0, "LAS"));
  const ToyAmr graphs;
  TinyModel("bart", 32, /*positions=*/128).write(graphs / "bart");
  EXPECT_THAT(run(graphs, "amr/pretrained.yaml", "bart", "dev.amr"), exits(0, "Smatch"));
}

}  // namespace xtrain::test
