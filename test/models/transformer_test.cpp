#include "test/models/model_bench.h"
#include "test/support/tensors.h"

namespace xtrain::test {
namespace {

// A small Transformer that is built as a loaded one is. It keeps its initial weights.
struct AsIfLoaded {
  explicit AsIfLoaded(const std::string& arguments)
      : model(small_model("!Transformer", "layers: 1, heads: 2, " + arguments, context)) {}

  std::map<std::string, Tensor> train_once() const {
    Batch batch;
    batch.add(Tokens{2, 3, 4, 1}, Tokens{6, 7, 1}, 0);
    return loss_and_gradients(context, [&] {
      Pass pass = Pass::training(Random(1));
      return model->negative_log_likelihood(batch, pass);
    });
  }

  Scratch folder;
  Context context{Random(), Context::Saved{folder.path(), true}};
  std::shared_ptr<Model> model;
};

}  // namespace

TEST(TransformerLora, BeginsAsTheLoadedModelAndAloneLearns) {
  const auto found = AsIfLoaded("lora_rank: 2").train_once();
  EXPECT_TRUE(found.at("loss").equal(AsIfLoaded("lora_rank: 0").train_once().at("loss")));
  for (const auto& [name, gradient] : found) {
    EXPECT_THAT(name, testing::MatchesRegex("loss|model\\.lora\\..*"));
    if (name.find(".up_") == std::string::npos) continue;
    EXPECT_GT(gradient.abs().max().item<double>(), 0) << name;
  }
  EXPECT_THAT(found.at("model.lora.decoder.0.source_attention.kv.up_1").sizes(), ElementsAre(8, 2));
}

// While the adapters add nothing, the gradient of `up` is proportional to their scale.
TEST(TransformerLora, IsScaledByAlphaOverRank) {
  const auto gradient = [](const std::string& arguments) {
    return AsIfLoaded(arguments).train_once().at("model.lora.encoder.0.feed_forward.out.up_0");
  };
  EXPECT_TRUE(close_to(gradient("lora_rank: 2, lora_alpha: 12"), gradient("lora_rank: 2").mul(3)));
}

}  // namespace xtrain::test
