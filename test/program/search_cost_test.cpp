#include "test/support/program.h"
#include "test/support/toy_pretrained.h"

namespace xtrain::test {
namespace {

void append_pair(const Toy& toy, size_t tokens) {
  toy.write("train.src", toy.read("train.src") + repeat("a ", tokens) + "\n");
  toy.write("train.trg", toy.read("train.trg") + repeat("A ", tokens) + "\n");
}

Outcome run_within(const Toy& toy, const Strings& arguments, size_t megabytes) {
  return Program(toy.path(), {arguments, "", {}, megabytes << 20}).wait();
}

}  // namespace

#ifndef XTRAIN_SANITIZED  // The sanitizers reserve terabytes.

// Its 24 maps of attention would take 1.5 GB.
TEST(LongPair, TrainsInModestMemory) {
  const Toy toy;
  append_pair(toy, 4000);
  const Strings settings{"model.heads=8", "train.run_for_epochs=1"};
  EXPECT_THAT(run_within(toy, toy_command(settings), 2000), exits(0, "Training on 49 pairs"));
}

TEST(LongPair, ThatCannotFitIsRefusedBeforeTraining) {
  const Toy toy;
  append_pair(toy, 4000);
  const Outcome outcome = run_within(toy, toy_command({"model.ff_dim=150000"}), 2000);
  EXPECT_THAT(outcome, exits(2, "train.src:49 and "));
  EXPECT_THAT(outcome.err,
              AllOf(HasSubstr("4001 and 4001 tokens"), Not(HasSubstr("Training toy"))));
}

#endif

TEST(WideBeam, ScoresItsOutputsAsTrainingDoes) {
  const Toy toy;
  ASSERT_THAT(xtrain(toy, toy_command()), exits(0));
  toy.write("one.src", "a b c\n");
  const Strings predict{"predict", "out/toy.mod", "-i", "one.src", "--threads", "1"};
  // So many steps of so many hypotheses make the decoder drop rows from its cache.
  const Outcome searched = xtrain(
      toy, predict + set({"model.inference.write_scores=true",
                          "model.inference.search_strategy=!BeamSearch {beam_size: 1500, min_len: "
                          "20, max_len: 20}"}));
  ASSERT_THAT(searched, exits(0));
  toy.write("best", searched.out);
  const Outcome scored = xtrain(
      toy,
      predict + set({"model.inference=!AutoRegressiveInference {mode: score, ref_file: best}"}));
  const auto score_in = [](const std::string& line) {
    return std::stod(line.substr(line.find('=') + 1));
  };
  EXPECT_NEAR(score_in(searched.out), score_in(scored.out), 1e-3);
}

TEST(Positions, PastTheTableAreSkippedInTraining) {
  const WithPublished<Toy> toy;
  append_pair(toy, 30);
  const Strings once{"train.run_for_epochs=1"};
  EXPECT_THAT(xtrain(toy, toy_command(once + Strings{"model=!PretrainedSeq2Seq {source: bart}"})),
              exits(0, "1 pair over the limit of 24 source or 23 target tokens (line 49)"));
  const std::string learned = R"(model=!DefaultTranslator {
      src_reader: !PlainTextReader {vocab: !Vocab {vocab_file: vocab}}, trg_reader: !Ref model.src_reader,
      encoder: !PositionalSeqTransducer {max_pos: 6}, decoder: !AutoRegressiveDecoder {bridge: !NoBridge {}}})";
  EXPECT_THAT(xtrain(toy, toy_command(once + Strings{learned}) + Strings{"--overwrite"}),
              exits(0, "1 pair over the limit of 6 source"));
}

TEST(Ensemble, SearchesAsItsFirstMemberDoes) {
  const Toy toy;
  ASSERT_THAT(xtrain(toy, toy_command({"model.inference.search_strategy.one_best=false"})),
              exits(0));
  toy.write("both.yaml", R"(!Experiment
name: both
model: !EnsembleTranslator
  models: [!LoadSerialized {filename: out/toy.mod, path: model}, !LoadSerialized {filename: out/toy.mod, path: model}]
evaluate: [!DecodingEvalTask {src_file: dev.src, hyp_file: both.hyp}]
)");
  ASSERT_THAT(xtrain(toy, {"both.yaml"}), exits(0));
  EXPECT_EQ(toy.read("both.hyp"), toy.read("out/toy.hyp"));
}

}  // namespace xtrain::test
