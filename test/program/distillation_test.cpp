// Students: their teacher, the layers that they drop, and their shortlist.
#include "test/support/program.h"
#include "xtrain/base/strings.h"

namespace xtrain::test {
namespace {

const std::string kLoadedToy = "!LoadSerialized {filename: out/toy.mod, path: model}";

// It has learnt its task, with two layers.
const Toy& toy_teacher() {
  static const Toy kToy;
  [[maybe_unused]] static const Outcome kRun = xtrain(
      kToy, toy_command({"model.layers=2", "train.run_for_epochs=40", "train.dev_tasks=[]"}));
  return kToy;
}

Outcome train_student(const std::string& name, const std::string& teacher, int steps,
                      const std::string& more_overwrites = "") {
  toy_teacher().write("student.yaml", fmt::format(R"({}: !LoadSerialized
  filename: out/toy.mod
  overwrite:
    - {{path: model.drops_layers, val: true}}
    - {{path: model.layers, val: 1}}
    - {{path: train.loss_calculator, val: !DistillationLoss {{teacher: {}}}}}
    - {{path: train.run_for_steps, val: {}}}
{})",
                                                  name, teacher, steps, more_overwrites));
  return xtrain(toy_teacher(), {"student.yaml", "--threads", "1"});
}

}  // namespace

TEST(Student, ResumesExactlyAndIsSavedWithoutItsTeacher) {
  const Toy& toy = toy_teacher();
  const auto weights_after = [&](const std::string& name, int steps) {
    EXPECT_THAT(train_student(name, kLoadedToy, steps), exits(0, "frozen ones"));
    return toy.read("out/" + name + ".mod.data/weights.safetensors");
  };
  const std::string whole = weights_after("whole", 9);
  EXPECT_FALSE(weights_after("resumed", 4) == whole);
  EXPECT_TRUE(weights_after("resumed", 9) == whole);
  EXPECT_THAT(whole.substr(0, 10'000), HasSubstr("model.decoder.0."));
  EXPECT_EQ(whole.find("model.decoder.1."), std::string::npos);
  EXPECT_EQ(whole.find("teacher.decoder"), std::string::npos);
  ASSERT_THAT(xtrain(toy, {"pack", "out/whole.mod", "-o", "whole.zip"}), exits(0));
  const Scratch elsewhere;
  elsewhere.write("whole.zip", toy.read("whole.zip"));
  EXPECT_EQ(xtrain(elsewhere, {"predict", "whole.zip"}, toy.read("dev.src")).out,
            toy.read("out/whole.hyp"));
}

TEST(Student, RefusesATeacherThatIsUntrainedMissingOrHasOtherTokens) {
  const Toy& toy = toy_teacher();
  EXPECT_THAT(train_student("untaught", "!Transformer {layers: 1, heads: 2}", 2),
              exits(2, "has not been trained"));
  toy.write("new.src", repeat("a 犬\n", 8));
  toy.write("new.trg", repeat("狗 A\n", 8));
  const std::string new_text =
      "    - {path: train.src_file, val: new.src}\n    - {path: train.trg_file, val: new.trg}\n";
  toy.write("grown.yaml",
            "grown: !LoadSerialized\n  filename: out/toy.mod\n  overwrite:\n"
            "    - {path: train.run_for_steps, val: 1}\n" +
                new_text);
  ASSERT_THAT(xtrain(toy, {"grown.yaml"}), exits(0, "gains"));
  EXPECT_THAT(train_student("foreign", "!LoadSerialized {filename: out/grown.mod, path: model}", 2),
              exits(2, "has other vocabularies than its student"));

  // Tokens that the teacher lacks stay unknown to the student.
  ASSERT_THAT(train_student("faithful", kLoadedToy, 2, new_text), exits(0));
  EXPECT_THAT(toy.read("out/faithful.log"), testing::Not(HasSubstr("gains")));
  toy.write("again.yaml", "again: !LoadSerialized {filename: out/faithful.mod}\n");
  EXPECT_THAT(xtrain(toy, {"again.yaml"}), exits(2, "was saved without its teacher"));
}

TEST(Student, DropsLayersOnlyWhenAskedAndThoseOfAdaptersToo) {
  const Toy& toy = toy_teacher();
  toy.write("adapted.yaml", R"(adapted: !LoadSerialized
  filename: out/toy.mod
  overwrite: [{path: model.lora_rank, val: 2}, {path: train.run_for_steps, val: 1}]
)");
  toy.write("cut.yaml", "cut: !LoadSerialized {filename: out/adapted.mod}\n");
  ASSERT_THAT(xtrain(toy, {"adapted.yaml"}), exits(0));
  const Strings cut = Strings{"cut.yaml"} + set({"model.layers=1"});
  EXPECT_THAT(xtrain(toy, cut), exits(2, "it asks for fewer layers"));
  ASSERT_THAT(xtrain(toy, cut + set({"model.drops_layers=true"})), exits(0));
  EXPECT_THAT(toy.read("out/cut.mod.data/weights.safetensors"),
              AllOf(HasSubstr("model.lora.decoder.0."), testing::Not(HasSubstr("decoder.1."))));
}

TEST(Shortlist, IsLearntFromLongAndMadeUpPairsWhateverTheSeed) {
  const Toy toy;
  toy.write("long.src", repeat(repeat("a ", 299) + "a\n", 2) + "b\nc\nd\ne\n");
  toy.write("long.trg", repeat(repeat("A ", 299) + "A\n", 2) + "B\nC\nD\nE\n");
  const std::string corpus = "!Corpus {src_file: long.src, trg_file: long.trg, is_made_up: true}";
  const auto table_with = [&](const std::string& seed) {
    const Strings command = toy_command(
        {"model.shortlist=1", "train.run_for_steps=1", "train.dev_tasks=[]", "train.src_file=[]",
         "train.trg_file=null", "train.corpora=" + corpus, "exp_global.seed=" + seed});
    EXPECT_THAT(xtrain(toy, command + Strings{"--overwrite"}), exits(0));
    return toy.read("out/toy.mod.data/model.shortlist.txt");
  };
  const std::string table = table_with("1");
  // The first line has every target token.
  EXPECT_EQ(split(table.substr(0, table.find('\n')), ' ').size(), 5);
  EXPECT_EQ(table_with("2"), table);
}

TEST(Shortlist, LimitsASearchButNeitherAPrefixNorOtherLines) {
  const Toy& toy = toy_teacher();
  ASSERT_THAT(train_student("listed", kLoadedToy, 60, "    - {path: model.shortlist, val: 1}\n"),
              exits(0));
  const auto predict = [&](const std::string& input, const Strings& options = {}) {
    const Outcome outcome = xtrain(toy, Strings{"predict", "out/listed.mod"} + options, input);
    EXPECT_THAT(outcome, exits(0));
    return outcome.out;
  };
  const Strings scored = set({"model.inference.write_scores=true"});
  const std::string alone = predict("a b\n", scored);
  EXPECT_TRUE(predict("a b\nc d e\n", scored).starts_with(alone));
  EXPECT_NE(predict("a b\n", scored + set({"model.shortlist=0"})), alone);

  const Strings sampled =
      set({"model.inference.search_strategy=!SamplingSearch "
           "{sample_size: 200, max_len: 4, temperature: 50}"});
  const auto letters_in = [](const std::string& text) {
    return std::ranges::count_if(std::string_view("ABCDE"),
                                 [&](char one) { return text.find(one) != std::string::npos; });
  };
  // The translation of `a`, and the commonest letter.
  EXPECT_LE(letters_in(predict("a a\n", sampled)), 2);
  EXPECT_EQ(letters_in(predict("a a\n", sampled + set({"model.shortlist=0"}))), 5);

  EXPECT_THAT(predict("a a\n", {"--prefix", "B C D"}), testing::StartsWith("B C D"));
  EXPECT_THAT(xtrain(toy, Strings{"predict", "out/toy.mod"} + set({"model.shortlist=3"})),
              exits(2, "has no shortlist"));
}

}  // namespace xtrain::test
