#include "xtrain/parts/embedders.h"

#include "test/parts/part_bench.h"

namespace xtrain::test {
namespace {

Tensor embedded(const std::string& yaml, const Tokens& ids, Pass pass = Pass::evaluation()) {
  return part<Embedder>(yaml)->embed(ids, {}, Packing({0, std::ssize(ids)}), pass);
}

Tensor from_vectors(const std::string& text) {
  const Scratch scratch;
  return embedded(fmt::format(R"(!PretrainedSimpleWordEmbedder {{emb_dim: 2, filename: "{}",
                                   vocab: !Vocab {{i2w: [<s>, </s>, cat, dog]}}}})",
                              scratch.write("vectors", text).string()),
                  {2, 3});
}

}  // namespace

TEST(Embedder, DropsWordTypesWithoutRescaling) {
  const std::string yaml =
      "!SimpleWordEmbedder {emb_dim: 1, vocab_size: 500, word_dropout: 0.2, param_init: "
      "!ConstInitializer {c: 1}}";
  Tokens twice(1000);
  for (Token i = 0; i < 1000; ++i) twice[i] = i % 500;
  const Tensor x = embedded(yaml, twice, Pass::training(Random(1)));
  EXPECT_NEAR(x.mean().item<double>(), 0.8, 0.05);
  EXPECT_TRUE(x.narrow(0, 0, 500).equal(x.narrow(0, 500, 500)));
  EXPECT_EQ(embedded(yaml, twice).min().item<double>(), 1);
}

TEST(Embedder, AddsNoiseInTrainingAndFixesNorms) {
  const std::string yaml =
      "!SimpleWordEmbedder {emb_dim: 2000, vocab_size: 3, weight_noise: 0.5, fix_norm: 3}";
  const Tensor clean = embedded(yaml, {2});
  EXPECT_NEAR(clean.norm().item<double>(), 3, 1e-4);
  EXPECT_NEAR(embedded(yaml, {2}, Pass::training(Random(1))).sub(clean).std().item<double>(), 0.5,
              0.03);
}

TEST(PretrainedEmbedder, TakesTheVectorsOfItsWords) {
  const Tensor x = from_vectors("3 2\r\nbird 9 9 \r\ndog 0.5 -1e-1 \r\nno\u00A0break 1 1\r\n");
  EXPECT_THAT(span_of(x[1]), ElementsAre(0.5F, -0.1F));
  EXPECT_LT(x[0].abs().max().item<double>(), std::sqrt(6.0 / 7));
}

TEST(PretrainedEmbedder, TakesTheFirstVectorOfAWordWithoutAHeader) {
  EXPECT_THAT(span_of(from_vectors("dog 1 2\nhot dog 3 4\ndog 5 6\n")[1]), ElementsAre(1, 2));
}

TEST(PretrainedEmbedder, NamesTheLineOfAMistake) {
  EXPECT_THAT(error_of([] { from_vectors("1 3\n"); }), HasSubstr("3 wide; set emb_dim"));
  EXPECT_THAT(error_of([] { from_vectors("1 2\ndog 1\n"); }),
              HasSubstr("vectors:2: expected a word and 2 numbers"));
  EXPECT_THAT(error_of([] { from_vectors("1 2\ndog 1 nan\n"); }),
              HasSubstr("vectors:2: 'nan' is not"));
}

}  // namespace xtrain::test
