// Sources with factors, labels, and scores from outside.
#include "test/support/program.h"

namespace xtrain::test {
namespace {

const std::string kWords = "!PlainTextReader {vocab: !Vocab {vocab_file: vocab}}";

std::string labeler(const std::string& tag, const std::string& arguments) {
  return "model=" + tag + " {src_reader: " + kWords + ", " + arguments + "}";
}

// The factor is the answer itself.
Strings with_factor() {
  return toy_command(
      {"model=!SeqLabeler {src_reader: !CompoundReader {readers: [" + kWords + ", " + kWords +
           "]}, trg_reader: " + kWords + ", src_embedder: !SimpleWordEmbedder {factor_dim: 8}}",
       "train.src_file=[train.src, train.trg]", "train.dev_tasks.0.src_file=[dev.src, dev.trg]",
       "evaluate.0.src_file=[dev.src, dev.trg]", "train.run_for_epochs=15"});
}

}  // namespace

TEST(MatmulPrecision, ReachTheModelInTrainingAndPrediction) {
  const Toy toy;
  ASSERT_THAT(xtrain(toy, with_factor()), exits(0));
  toy.write("words", "a a a\n\nb\n");
  toy.write("tags", "C E B\n\nD\n");
  const Strings predict{"predict", "out/toy.mod", "-i", "words"};
  EXPECT_EQ(xtrain(toy, predict + Strings{"-i", "tags"}).out, "C E B\n\nD\n");
  EXPECT_THAT(xtrain(toy, predict), exits(2, "-i names 1 file, but its reader takes 2"));
  toy.write("tags", "C E\n\nD\n");
  EXPECT_THAT(xtrain(toy, predict + Strings{"-i", "tags"}),
              exits(2, "tags:1: 2 tokens, but words has 3"));
  toy.write("tags", "C E B\n");
  EXPECT_THAT(xtrain(toy, predict + Strings{"-i", "tags"}),
              exits(2, "words has 3 lines but tags has 1"));
}

TEST(MatmulPrecision, MustMatchTheirWordsAndTheirReaders) {
  const Toy toy;
  toy.write("train.src", "a b\nc\n");
  toy.write("train.trg", "A B\nC C\n");
  EXPECT_THAT(xtrain(toy, with_factor()), exits(2, "train.trg:2: 2 tokens, but train.src has 1"));
  EXPECT_THAT(xtrain(toy, toy_command({"train.src_file=[train.src, train.src]"})),
              exits(2, "!CompoundReader"));
}

TEST(SeqLabeler, RefusesUnequalLengthsUnlessToldToCutOrPad) {
  const Toy toy;
  toy.write("train.src", "a b\nc\nd d\n");
  toy.write("train.trg", "A B\nC C\nD\n");
  const Strings command = toy_command({labeler("!SeqLabeler", "trg_reader: " + kWords)});
  EXPECT_THAT(xtrain(toy, command), exits(2, "train.trg:2: 2 tokens"));
  EXPECT_THAT(xtrain(toy, command + set({"model.auto_cut_pad=true"})), exits(0));
}

TEST(SequenceClassifier, CountsTokensAndNamesALabelOutOfRange) {
  const Toy toy;
  const Strings command =
      toy_command({labeler("!SequenceClassifier",
                           "trg_reader: !PlainTextReader {read_sent_len: true}, "
                           "scorer: !Softmax {vocab_size: 6}"),
                   "train.run_for_epochs=30"});
  ASSERT_THAT(xtrain(toy, command), exits(0));
  EXPECT_EQ(xtrain(toy, {"predict", "out/toy.mod"}, "a b\nc d e a b\n").out, "2\n5\n");
  EXPECT_THAT(xtrain(toy, command + Strings{"--overwrite"} + set({"model.scorer.vocab_size=2"})),
              exits(2, "trg:1: expected a label from 0 to 1"));
}

TEST(ExternalEvaluator, SteersTraining) {
  const Toy toy;
  toy.write("scores", "5\n9\n7\n");
  toy.write(
      "score.sh",
      R"(cmp "$XTRAIN_SRC" dev.src && cmp "$XTRAIN_REF" dev.trg && head -n 1 scores && sed -i 1d scores)");
  EXPECT_THAT(
      xtrain(toy, toy_command({"train.run_for_epochs=3", R"(train.dev_tasks=!AccuracyEvalTask
                {src_file: dev.src, ref_file: dev.trg, eval_metrics: !ExternalEvaluator {command: sh score.sh}})"})),
      exits(0, "from update 12 of 18"));
  EXPECT_EQ(xtrain(toy, {"evaluate", "--metric", "!ExternalEvaluator {command: echo 2}", "--hyp",
                         "dev.trg", "--ref", "dev.trg"})
                .out,
            "external: 2\n");
}

}  // namespace xtrain::test
