// Published models by name, in `xtrain new`, and exported again. `./dev bench exports` runs
// exported models in Transformers and CTranslate2 themselves.
#include "test/support/program.h"
#include "test/support/tiny_models.h"
#include "xtrain/base/strings.h"

namespace xtrain::test {
namespace {

class EveryExportedTranslator : public testing::TestWithParam<std::string> {};

// The figures after each output's last |||.
std::vector<double> token_scores_in(const Outcome& outcome) {
  EXPECT_THAT(outcome, exits(0));
  std::vector<double> scores;
  for (const std::string_view line : split(outcome.out, '\n')) {
    for (const std::string_view field : split(line.substr(line.rfind('|') + 1), ' ')) {
      if (const auto score = parse_number<double>(field)) scores.push_back(*score);
    }
  }
  return scores;
}

Outcome write_from(const Scratch& folder, const Strings& arguments) {
  return Program(folder.path(),
                 {.arguments = Strings{"new"} + arguments +
                               Strings{"--threads", "1", "--minutes", "0.02", "-o", "m.yaml"},
                  .environment = {"XDG_CACHE_HOME=" + folder.path().string()}})
      .wait();
}

constexpr std::string_view kEntityColumns =
    "Ada B-PER\nKing I-PER\nsaw O\nKano B-LOC\n\nin O\nKano B-LOC\n\nAda B-PER\nran O\n\n";

}  // namespace

INSTANTIATE_TEST_SUITE_P(, EveryExportedTranslator,
                         testing::Values("t5", "mt5", "byt5", "bart", "marian", "m2m_100", "nllb",
                                         "mbart"),
                         [](const auto& test) { return test.param; });

// The run trims the vocabulary, adds characters and languages, and has adapters on bfloat16.
TEST_P(EveryExportedTranslator, IsAPublishedModelThatDoesWhatTheTunedOneDid) {
  const Toy toy;
  TinyModel(GetParam(), 16, 64).write(toy / "published");
  toy.write("odd.src", "ab ɛa\nc d²\n");
  toy.write("odd.trg", "ɛɛ a²\nɔ ab\n");
  const std::map<std::string, std::string> related{
      {"m2m_100", "wo"}, {"nllb", "wol_Latn"}, {"mbart", "sw_KE"}};
  const std::string languages =
      !related.contains(GetParam())
          ? ""
          : fmt::format("src_lang: a_A, trg_lang: b_B, new_languages: {{a_A: {0}, b_B: {0}}}",
                        related.at(GetParam()));
  ASSERT_THAT(
      xtrain(toy,
             toy_command({fmt::format("model=!PretrainedSeq2Seq {{source: published, vocab_size: "
                                      "200, lora_rank: 2, frozen_precision: bfloat16, {}}}",
                                      languages),
                          "model.inference.search_strategy.max_len=6", "train.src_file=odd.src",
                          "train.trg_file=odd.trg", "train.dev_tasks=[]", "train.run_for_epochs=20",
                          "train.dev_every_epochs=20", "evaluate=[]"})),
      exits(0));
  remove_all(toy / "published");
  ASSERT_THAT(xtrain(toy, {"export", "out/toy.mod", "--format", "transformers", "-o", "again"}),
              exits(0));
  const Outcome tuned =
      xtrain(toy, {"predict", "out/toy.mod", "-i", "odd.src", "--token-scores", "--prefix", "ɛ²ɔ"});
  const Outcome exported =
      xtrain(toy, {"predict", "again", "-i", "odd.src", "--token-scores", "--prefix", "ɛ²ɔ"});
  EXPECT_THAT(token_scores_in(tuned), Not(testing::IsEmpty()));
  // For these two, the new source language replaces another token in the softmax.
  const double tolerance = GetParam() == "m2m_100" || GetParam() == "mbart" ? 0.02 : 1e-3;
  EXPECT_THAT(token_scores_in(exported),
              testing::Pointwise(testing::DoubleNear(tolerance), token_scores_in(tuned)));
  EXPECT_EQ(exported.out.substr(0, exported.out.find('|')),
            tuned.out.substr(0, tuned.out.find('|')));

  ASSERT_THAT(xtrain(toy, {"export", "out/toy.mod", "-o", "fast"}), exits(0));
  EXPECT_EQ(nlohmann::json::parse(toy.read("fast/shared_vocabulary.json")).size(),
            nlohmann::json::parse(toy.read("again/config.json"))["vocab_size"]);
}

TEST(PublishedModel, IsRunFromItsFolderWithItsLanguages) {
  const Scratch folder;
  TinyModel("nllb").write(folder / "nllb");
  const auto translate = [&](const std::string& into) {
    return xtrain(
        folder, {"predict", "nllb", "--src-lang", "eng_Latn", "--trg-lang", into, "--token-scores"},
        "ab\n");
  };
  EXPECT_NE(token_scores_in(translate("fra_Latn")), token_scores_in(translate("wol_Latn")));
  EXPECT_THAT(translate("fr"), exits(2, "Its codes are eng_Latn fra_Latn wol_Latn"));
  EXPECT_THAT(xtrain(folder, {"serve", "en-fr=nllb", "--src-lang", "en-fr=eng_Latn", "--trg-lang",
                              "en-fr=no"}),
              exits(2, "has no language 'no'"));
  TinyModel("bert").write(folder / "bert");
  EXPECT_THAT(xtrain(folder, {"predict", "bert"}), exits(2, "xtrain new ner --from bert"));
}

TEST(PublishedModel, IsFoundByItsNameButAMistypedPathIsNotLookedUp) {
  const Scratch folder;
  const std::string commit(40, 'a');
  folder.write("cache/models--org--tagger/refs/main", commit);
  TinyModel("bert")
      .as_tagger({"O", "B-X", "I-X", "B-Y"})
      .write(folder / "cache/models--org--tagger/snapshots" / commit);
  const auto predict = [&](const std::string& name) {
    return Program(folder.path(), {.arguments = {"predict", name},
                                   .input = "a dog x , zq B 7\n",
                                   .environment = {"HF_HUB_OFFLINE=1",
                                                   "HF_HUB_CACHE=" + (folder / "cache").string()}})
        .wait();
  };
  EXPECT_THAT(replace_all(predict("org/tagger").out, "\t", " "),
              testing::StartsWith("a O\ndog O\nx B-Y\n, I-X\n"));
  EXPECT_THAT(predict("org/other"), exits(2, "is not in the cache"));
  for (const char* path : {"models/m.mod", "cache/m", "m", "a/b/c"})
    EXPECT_THAT(predict(path), exits(2, "No such file")) << path;
}

TEST(PublishedModel, BecomesATranslatorWithoutYaml) {
  const Toy toy;
  TinyModel("m2m_100").write(toy / "m2m");
  const Strings command{"translation", "--train",    "train.src", "train.trg",  "--from",
                        "m2m",         "--src-lang", "en",        "--trg-lang", "bm"};
  EXPECT_THAT(write_from(toy, command), exits(2, "has no language 'bm'"));
  ASSERT_THAT(write_from(toy, command + Strings{"--new-lang", "bm=wo"}), exits(0));
  ASSERT_THAT(xtrain(toy, Strings{"m.yaml", "--threads", "1"} + set({"train.run_for_steps=2"})),
              exits(0, "chrF"));
  EXPECT_EQ(toy.read("models/m.mod.data/model.added.txt"), "@bm\n");
  EXPECT_THAT(
      write_from(toy, {"translation", "--train", "train.src", "train.trg", "--src-lang", "en"}),
      exits(2, "--from"));
}

TEST(PublishedModel, BecomesATaggerWithoutYamlAndIsHandedBack) {
  const Scratch folder;
  TinyModel("distilbert", 32).as_tagger({"O", "B-LOC", "B-MISC"}).write(folder / "tagger");
  TinyModel("t5").write(folder / "t5");
  folder.write("train", repeat(kEntityColumns, 10));
  folder.write("dev", kEntityColumns);
  const Strings command{"ner", "--train", "train", "--dev", "dev", "--from"};
  EXPECT_THAT(write_from(folder, command + Strings{"t5"}),
              exits(2, "t5 is a translator, but ner needs an encoder"));
  ASSERT_THAT(write_from(folder, command + Strings{"tagger"}), exits(0));
  ASSERT_THAT(
      xtrain(folder, Strings{"m.yaml", "--threads", "1"} +
                         set({"train.tasks.0.run_for_steps=100", "train.tasks.0.dev_every=100000",
                              "model.steps.0.rate_factor=2"})),
      exits(0, "F1: 100"));
  ASSERT_THAT(xtrain(folder, {"export", "models/m.mod", "--format", "transformers", "-o", "again"}),
              exits(0));
  EXPECT_EQ(nlohmann::json::parse(folder.read("again/config.json"))["id2label"].dump(),
            R"({"0":"O","1":"B-LOC","2":"B-MISC","3":"B-PER","4":"I-PER"})");
  EXPECT_EQ(xtrain(folder, {"predict", "again", "-i", "dev"}).out, folder.read("models/m.dev.hyp"));
}

TEST(PublishedModel, AsATaggerKeepsToItsSchemeUnlessToldOtherwise) {
  const Scratch folder;
  TinyModel("bert").as_tagger({"O", "B-X", "I-X", "B-Y"}).write(folder / "tagger");
  folder.write("train", "a B-X\nb I-X\nc O\n\n");
  folder.write("m.yaml", R"(!Experiment
name: m
model: !PretrainedTagger {source: tagger, reader: !ColumnReader {}}
train: !SimpleTrainingRegimen {src_file: train, run_for_steps: 1, trainer: !AdamTrainer {alpha: 1e-9}})");
  ASSERT_THAT(xtrain(folder, {"m.yaml"}), exits(0));
  const auto tagged = [&](const std::string& setting) {
    return replace_all(
        xtrain(folder, {"predict", "models/m.mod", "--set", setting}, "a dog x , zq B 7\n").out,
        "\t", " ");
  };
  EXPECT_THAT(tagged("model.constrained=false"), HasSubstr("x B-Y\n, I-X\n"));
  EXPECT_THAT(tagged("model.constrained=true"),
              AllOf(HasSubstr("dog O"), Not(HasSubstr("x B-Y\n, I-X\n"))));
}

}  // namespace xtrain::test
