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

TEST(Student, RefusesATeacherThatIsUntrainedOrHasOtherTokens) {
  EXPECT_THAT(train_student("untaught", "!Transformer {layers: 1, heads: 2}", 2),
              exits(2, "has not been trained"));
  toy_teacher().write("new.src", repeat("a x\n", 8));
  toy_teacher().write("new.trg", repeat("X A\n", 8));
  EXPECT_THAT(train_student("foreign", kLoadedToy, 2,
                            "    - {path: train.src_file, val: new.src}\n"
                            "    - {path: train.trg_file, val: new.trg}\n"),
              exits(2, "has other vocabularies than its student"));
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
