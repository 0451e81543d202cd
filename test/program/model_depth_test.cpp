#include "test/support/program.h"

namespace xtrain::test {

TEST(LoadedModel, CannotLoseLayers) {
  const Toy toy;
  ASSERT_THAT(xtrain(toy, toy_command({"model.layers=2"})), exits(0));
  const auto refuses = exits(2, "it asks for fewer layers");
  EXPECT_THAT(xtrain(toy, {"predict", "out/toy.mod", "-i", "dev.src", "--set", "model.layers=1"}),
              refuses);
  toy.write("child.yaml", R"(child: !LoadSerialized
  filename: out/toy.mod
  overwrite: [{path: model.layers, val: 1}])");
  EXPECT_THAT(xtrain(toy, {"child.yaml"}), refuses);
}

}  // namespace xtrain::test
