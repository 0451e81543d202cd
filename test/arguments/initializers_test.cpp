#include "test/arguments/trials.h"

namespace xtrain::test {
namespace {

const std::string kConstWeights = "param_init: !ConstInitializer {c: 0.25}";
const std::string kConstBoth = kConstWeights + ", bias_init: !ConstInitializer {c: 0.5}";

std::string decoding_with(const std::string& arguments) {
  return translator("decoder: " + tagged("AutoRegressiveDecoder", {arguments}));
}

void expect_constants_under(const std::string& path, const Ran& ran) {
  int count = 0;
  for (const auto& [name, weight] : ran.weights()) {
    if (!name.starts_with(path)) continue;
    ++count;
    EXPECT_THAT(weight.values, testing::Each(name.ends_with("bias") ? 0.5 : 0.25)) << name;
  }
  EXPECT_GT(count, 0);
}

}  // namespace

TEST(Initializers, FillTheWeightsAndBiasesOfEveryPart) {
  std::vector<std::pair<std::string, std::string>> parts{
      {"model.attender", translator("attender: " + tagged("MlpAttender", {kConstBoth}))},
      {"model.attender", translator("attender: " + tagged("BilinearAttender", {kConstWeights}))},
      {"model.decoder.bridge", decoding_with("bridge: " + tagged("LinearBridge", {kConstBoth}))},
      {"model.decoder.scorer", decoding_with("scorer: " + tagged("Softmax", {kConstBoth}))},
      {"model.decoder.transform",
       decoding_with("transform: " + tagged("AuxNonLinear", {kConstBoth}))},
      {"model.src_embedder",
       translator("src_embedder: " + tagged("SimpleWordEmbedder", {kConstWeights}))},
      {"model.src_embedder",
       translator("src_embedder: " + tagged("DenseWordEmbedder", {kConstBoth}))},
      {"model.encoder",
       encoded_by(tagged("PositionalSeqTransducer", {"max_pos: 9", kConstWeights}))}};
  for (const char* tag : {"BiLSTMSeqTransducer", "CudnnLSTMSeqTransducer", "UniLSTMSeqTransducer",
                          "PyramidalLSTMSeqTransducer", "MultiHeadAttentionSeqTransducer"}) {
    parts.emplace_back("model.encoder", encoded_by(tagged(tag, {kConstBoth})));
  }
  for (const char* tag : {"Linear", "NonLinear", "MLP"}) {
    parts.emplace_back("model.transform",
                       on_letters("SeqLabeler", "transform: " + tagged(tag, {kConstBoth})));
  }
  for (const char* path : {"model.encoder.forward", "model.encoder.backward"}) {
    parts.emplace_back(path, tagger_reading(tagged("CharacterEmbedder", {kConstBoth})));
  }

  Trials trials;
  for (const auto& part : parts) {
    const Ran ran = trials.add({part.second});
    trials.then(part.second, [=] { expect_constants_under(part.first, ran); });
  }
  const Ran global = trials.add({.model = translator(), .globals = kConstBoth});
  trials.run();
  expect_constants_under("model", global);
}

TEST(Initializers, LeCunsScaleMultipliesTheRange) {
  Trials trials;
  const Ran plain =
      trials.add({.model = translator(), .globals = "param_init: !LeCunUniformInitializer {}"});
  const Ran wide = trials.add(
      {.model = translator(), .globals = "param_init: !LeCunUniformInitializer {scale: 3}"});
  trials.run();
  const std::string name = "model.decoder.scorer.weight";
  expect_multiple(wide.weights().at(name).values, 3, plain.weights().at(name).values);
}

}  // namespace xtrain::test
