#include "test/models/model_bench.h"
#include "xtrain/parts/transducers.h"

namespace xtrain::test {
namespace {

struct MirroringSeqTransducer final : SeqTransducer {
  struct Args {};
  static constexpr auto spec = component<SeqTransducer>("MirroringSeqTransducer", "A plugin's.");

  Sequence transduce(const Sequence& input, Pass& /*pass*/) const override {
    return {input.values.flip(0), input.rows};
  }
};

std::string refusal_of_rnn(const std::string& rnn, bool is_built) {
  Registry registry = builtin_registry();
  registry.add<MirroringSeqTransducer>();
  return error_of([&] {
    const Child<Experiment> experiment = load_component<Experiment>(
        parse_yaml("!Experiment {name: e, exp_global: !ExpGlobal {default_layer_dim: 16, "
                   "model_file: m, log_file: l}, model: !LanguageModel {src_reader: "
                   "!PlainTextReader {vocab_size: 11}, rnn: " +
                   rnn + "}}"),
        registry);
    if (is_built) Context().build(experiment.args_if<Experiment>()->model);
  });
}

}  // namespace

TEST(LanguageModel, RefusesAConfigThatReadsAhead) {
  for (const std::string part :
       {"!BiLSTMSeqTransducer {}", "!PyramidalLSTMSeqTransducer {}", "!TransformerSeqTransducer {}",
        "!CudnnLSTMSeqTransducer {bidirectional: true}", "!MultiHeadAttentionSeqTransducer {}",
        "!TransformSeqTransducer {transform: !Linear {}, downsample_by: 2}"}) {
    EXPECT_THAT(refusal_of_rnn(part, false), HasSubstr("at model.rnn reads ahead"));
    EXPECT_THAT(refusal_of_rnn("!ModularSeqTransducer {modules: [!UniLSTMSeqTransducer {}, "
                               "!ResidualSeqTransducer {child: " +
                                   part + "}]}",
                               false),
                HasSubstr("at model.rnn.modules.1.child reads ahead"));
  }
}

TEST(LanguageModel, TriesAPluginsPart) {
  EXPECT_THAT(refusal_of_rnn("!MirroringSeqTransducer {}", true), HasSubstr("reads ahead"));
}

TEST(LanguageModel, ThatIsStoredAndReadsAheadOpensOnlyToPredict) {
  const Registry registry = builtin_registry();
  Diagnostics diagnostics;
  const Node config = parse_yaml({"stored.mod",
                                  "!Experiment {name: e, exp_global: !ExpGlobal "
                                  "{default_layer_dim: 16, model_file: m, log_file: l}, "
                                  "model: !LanguageModel {src_reader: !PlainTextReader "
                                  "{vocab_size: 11}, rnn: !BiLSTMSeqTransducer {}}}",
                                  Source::Kind::saved_model},
                                 diagnostics);
  const auto model = load_component<Experiment>(config, registry).args_if<Experiment>()->model;
  EXPECT_THAT(error_of([&] { Context().build(model); }), HasSubstr("reads ahead"));
  EXPECT_THAT(log_of([&] { Context(Random(), Context::Saved{"absent", true}).build(model); }),
              HasSubstr("no probabilities"));
}

TEST(LanguageModel, TakesPartsThatLookOnlyBack) {
  EXPECT_EQ(
      refusal_of_rnn("!ModularSeqTransducer {modules: [!PositionalSeqTransducer {max_pos: 9}, "
                     "!CudnnLSTMSeqTransducer {}, !TransformSeqTransducer {transform: !Linear "
                     "{}}, !ResidualSeqTransducer {child: !UniLSTMSeqTransducer {}}]}",
                     true),
      "(nothing was thrown)");
}

}  // namespace xtrain::test
