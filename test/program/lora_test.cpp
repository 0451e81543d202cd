#include "test/support/program.h"
#include "test/support/toy.h"

namespace xtrain::test {

TEST(Lora, AdaptsALoadedTransformerAndIsNeverDropped) {
  const Toy toy;
  EXPECT_THAT(xtrain(toy, toy_command({"model.lora_rank=2"})), exits(2, "were never trained"));
  EXPECT_THAT(xtrain(toy, toy_command({"model.lora_alpha=2"})), exits(2, "needs a lora_rank"));
  ASSERT_THAT(xtrain(toy, toy_command({})), exits(0));
  const auto adapt = [&](const std::string& name, int steps) {
    toy.write("child.yaml", fmt::format(R"({}: !LoadSerialized
  filename: out/toy.mod
  overwrite:
    - {{path: model.lora_rank, val: 2}}
    - {{path: train.dev_tasks, val: []}}
    - {{path: train.run_for_steps, val: {}}})",
                                        name, steps));
    EXPECT_THAT(xtrain(toy, {"child.yaml"}), exits(0, "frozen ones"));
    return toy.read("out/" + name + ".mod.data/weights.safetensors");
  };
  EXPECT_FALSE(adapt("resumed", 4) == adapt("adapted", 9));
  EXPECT_TRUE(adapt("resumed", 9) == toy.read("out/adapted.mod.data/weights.safetensors"));
  EXPECT_EQ(xtrain(toy, {"predict", "out/adapted.mod", "-i", "dev.src"}).out,
            toy.read("out/adapted.hyp"));
  EXPECT_THAT(xtrain(toy, {"predict", "out/adapted.mod", "--set", "model.lora_rank=0"}),
              exits(2, "for which the config has no place"));
  for (const std::string name : {"toy", "adapted"})
    ASSERT_THAT(xtrain(toy, {"export", "out/" + name + ".mod", "-o", name}), exits(0));
  EXPECT_EQ(toy.read("adapted/model.bin").size(), toy.read("toy/model.bin").size());
  EXPECT_FALSE(toy.read("adapted/model.bin") == toy.read("toy/model.bin"));
}

}  // namespace xtrain::test
