#include "test/support/program.h"

namespace xtrain::test {
namespace {

Outcome under_two_gigabytes(const Toy& toy, const Strings& settings = {}) {
  Launch launch{toy_command(settings)};
#ifndef XTRAIN_SANITIZED  // The sanitizers reserve terabytes.
  launch.memory_limit = 2'000'000'000;
#endif
  return Program(toy.path(), launch).wait();
}

}  // namespace

TEST(Limits, AHugeLineIsRefusedInAnyFile) {
  const std::string huge = repeat(gzip(std::string(1'000'000, 'a')), 100);
  for (const char* name : {"toy.yaml", "vocab", "train.src", "dev.trg"}) {
    const Toy toy;
    toy.write(name, huge);
    EXPECT_THAT(under_two_gigabytes(toy),
                exits(2, std::string(name) + ":1: the line is longer than the limit of 16 MB"));
  }
}

TEST(Limits, ARunawayConfigIsRefused) {
  std::string aliases = "_0: &a0 [x, x]\n";
  std::string refs = "_0: [x, x]\n";
  for (int i = 1; i < 40; ++i) {
    aliases += fmt::format("_{0}: &a{0} [*a{1}, *a{1}]\n", i, i - 1);
    refs += fmt::format("_{0}: [!Ref _{1}, !Ref _{1}]\n", i, i - 1);
  }
  for (const std::string& more :
       {aliases, refs, "_a: " + repeat("[", 10'000) + repeat("]", 10'000),
        std::string("_a: !Repeat {times: 9999, content: !Repeat {times: 9999, content: x}}")}) {
    const Toy toy;
    toy.write("toy.yaml", toy.read("toy.yaml") + more);
    EXPECT_THAT(under_two_gigabytes(toy), AllOf(exits(2, "toy.yaml:"), exits(2, "limit")));
  }
}

TEST(Limits, AModelThatCannotFitIsRefused) {
  EXPECT_THAT(under_two_gigabytes(Toy(), {"model.dim=1000000"}), exits(2, "over the limit"));
#ifndef XTRAIN_SANITIZED
  // Its 590 MB of weights fit; its gradients and moments do not.
  EXPECT_THAT(under_two_gigabytes(Toy(), {"model.dim=1024", "model.layers=5"}),
              exits(2, "over the limit"));
#endif
}

}  // namespace xtrain::test
