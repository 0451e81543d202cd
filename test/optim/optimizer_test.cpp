#include "xtrain/optim/optimizer.h"

#include <ATen/ops/linalg_svdvals.h>
#include <torch/optim/adam.h>
#include <torch/optim/adamw.h>
#include <torch/optim/sgd.h>

#include "test/support/building.h"
#include "test/support/scratch.h"
#include "test/support/tensors.h"
#include "xtrain/optim/muon.h"
#include "xtrain/optim/orthogonalize.h"

namespace xtrain::test {
namespace {

std::shared_ptr<Optimizer> build_optimizer(const std::string& yaml) {
  static const Registry kRegistry = registry_of({register_optimizers});
  return build<Optimizer>(yaml, kRegistry);
}

// An optimizer on one parameter.
struct Bench {
  explicit Bench(const std::string& yaml, const std::vector<int64_t>& shape = {70'001},
                 int64_t matrices = 0)
      : optimizer(build_optimizer(yaml)),
        weight(group->declare("weight", shape, {.spread = 1}, matrices)) {
    group->allocate(Random(1));
    optimizer->attach({{"group", group}});
  }

  Optimizer::Update update(const Tensor& gradient, double scale = 1) {
    weight.mutable_grad().copy_(gradient);
    return optimizer->update(++step, scale);
  }

  Tensor values() const { return weight.detach().clone(); }

  std::shared_ptr<ParameterGroup> group = std::make_shared<ParameterGroup>();
  std::shared_ptr<Optimizer> optimizer;
  Tensor weight;
  int64_t step = 0;
};

template <class Reference, class Options>
void expect_as_libtorch(const std::string& yaml, const Options& options) {
  for (const Kernels kernels : {Kernels::fused, Kernels::aten}) {
    Bench ours(yaml);
    const Tensor theirs = ours.values().set_requires_grad(true);
    Reference reference({theirs}, options);
    Random random(2);
    for (int step = 0; step < 6; ++step) {
      theirs.mutable_grad() = random_tensor(theirs.sizes(), random).div(1 + (step * step));
      with_kernels(kernels, [&] { return ours.update(theirs.grad().mul(4), 0.25); });
      reference.step();
    }
    EXPECT_TRUE(close_to(ours.values(), theirs.detach(), 3e-5)) << yaml;
    EXPECT_EQ(ours.group->gradients().count_nonzero().item<int64_t>(), 0) << yaml;
  }
}

// Muon's iteration, step by step in double precision.
Tensor plain_newton_schulz(const Tensor& matrix, int steps = 5) {
  if (matrix.size(0) > matrix.size(1)) return plain_newton_schulz(matrix.t(), steps).t();
  Tensor x = matrix.to(at::kDouble).div(matrix.norm());
  for (int step = 0; step < steps; ++step) {
    const Tensor a = x.mm(x.t());
    x = x.mul(3.4445).add(a.mul(-4.775).add(a.mm(a).mul(2.0315)).mm(x));
  }
  return x.to(at::kFloat);
}

}  // namespace

TEST(Optimizers, SgdIsLibTorchs) {
  using torch::optim::SGD;
  using Options = torch::optim::SGDOptions;
  expect_as_libtorch<SGD>("!SimpleSGDTrainer {rescale_grads: 0}", Options(0.1));
  expect_as_libtorch<SGD>(
      "!SimpleSGDTrainer {rescale_grads: 0, momentum: 0.9, dampening: 0.3, weight_decay: 0.1}",
      Options(0.1).momentum(0.9).dampening(0.3).weight_decay(0.1));
  expect_as_libtorch<SGD>("!SimpleSGDTrainer {rescale_grads: 0, momentum: 0.5, nesterov: true}",
                          Options(0.1).momentum(0.5).nesterov(true));
}

TEST(Optimizers, AdamIsLibTorchs) {
  using torch::optim::Adam;
  using Options = torch::optim::AdamOptions;
  expect_as_libtorch<Adam>("!AdamTrainer {rescale_grads: 0, alpha: 0.1}", Options(0.1));
  expect_as_libtorch<Adam>(
      "!AdamTrainer {rescale_grads: 0, alpha: 0.1, beta_2: 0.5, eps: 0.01, amsgrad: true, "
      "weight_decay: 0.2}",
      Options(0.1).betas({0.9, 0.5}).eps(0.01).amsgrad(true).weight_decay(0.2));
  expect_as_libtorch<torch::optim::AdamW>(
      "!AdamTrainer {rescale_grads: 0, alpha: 0.1, weight_decay: 0.2, decoupled_weight_decay: "
      "true}",
      torch::optim::AdamWOptions(0.1).weight_decay(0.2));
}

TEST(Optimizers, MuonIsAdamOutsideTheMatrices) {
  expect_as_libtorch<torch::optim::Adam>(
      "!MuonTrainer {rescale_grads: 0, alpha: 0.05, adam_scale: 2}",
      torch::optim::AdamOptions(0.1).betas({0.9, 0.98}));
}

TEST(Optimizers, OrthogonalizeFollowsTheFormulaInEveryShape) {
  Random random(3);
  for (const auto& [rows, columns] : {std::pair(24, 30), std::pair(16, 64), std::pair(64, 16),
                                      std::pair(30, 24), std::pair(70, 200)}) {
    const Tensor matrix = random_tensor({rows, columns}, random);
    for (int steps = 1; steps <= 7; ++steps) {
      EXPECT_TRUE(close_to(orthogonalize(matrix, steps), plain_newton_schulz(matrix, steps), 1e-3));
    }
    EXPECT_LT(at::linalg_svdvals(orthogonalize(matrix)).sub(1).abs().max().item<double>(), 0.35);
  }
}

TEST(Optimizers, MuonMovesEachStackedMatrixApart) {
  Bench bench("!MuonTrainer {rescale_grads: 0, alpha: 0.1, momentum: 0.5}", {18, 16}, 3);
  Random random(4);
  const Tensor first = random_tensor({18, 16}, random);
  const Tensor second = random_tensor({18, 16}, random);
  bench.update(first);
  const Tensor before = bench.values();
  bench.update(second);
  const Tensor nesterov = second.add(first.mul(0.5).add(second).mul(0.5));
  for (int64_t row = 0; row < 18; row += 6) {
    EXPECT_TRUE(close_to(before.sub(bench.values()).narrow(0, row, 6),
                         plain_newton_schulz(nesterov.narrow(0, row, 6)).mul(0.1 * 0.2 * 4), 1e-4));
  }
}

TEST(Optimizer, ClipsTheGradientsNorm) {
  Bench bench("!SimpleSGDTrainer {e0: 1}", {4});
  const Tensor before = bench.values();
  EXPECT_DOUBLE_EQ(bench.update(before.new_full({4}, 10)).gradient_norm, 20);
  EXPECT_TRUE(close_to(bench.values(), before.sub(2.5)));
}

TEST(Optimizer, SkipsNonFiniteAndNoisyGradients) {
  Bench bench("!AdamTrainer {skip_noisy: true}", {4});
  const auto outcome = [&](double value) {
    return bench.update(bench.weight.new_full({4}, value)).outcome;
  };
  for (int i = 0; i < 100; ++i) ASSERT_EQ(outcome(1 + (i % 2)), Optimizer::Outcome::applied);
  const Tensor before = bench.values();
  EXPECT_EQ(outcome(NAN), Optimizer::Outcome::non_finite);
  EXPECT_EQ(outcome(1000), Optimizer::Outcome::noisy);
  EXPECT_TRUE(bench.values().equal(before));
  EXPECT_EQ(outcome(1), Optimizer::Outcome::applied);
}

TEST(Optimizer, LeavesUntouchedAndFrozenGroupsAlone) {
  Bench bench("!AdamTrainer {}", {4});
  bench.update(bench.weight.new_ones({4}));
  const Tensor before = bench.values();
  bench.update(bench.weight.new_zeros({4}));
  EXPECT_TRUE(bench.values().equal(before));

  const auto frozen = std::make_shared<ParameterGroup>();
  frozen->declare("weight", {4}, {});
  frozen->allocate(Random());
  frozen->freeze();
  bench.optimizer->attach({{"frozen", frozen}});
  EXPECT_EQ(bench.optimizer->slots().size(), 1);
  EXPECT_FALSE(frozen->gradients().defined());
}

TEST(Optimizer, GivesEachGroupTheRateOfItsLongestPath) {
  const auto optimizer =
      build_optimizer("!SimpleSGDTrainer {e0: 1, rate_factors: {a: 0.5, a.b: 0.25, c: 0}}");
  ParameterGroups groups;
  for (const char* path : {"a", "a.b.c", "a.bc", "ab", "c.d"}) {
    groups.push_back({path, std::make_shared<ParameterGroup>()});
    groups.back().object->declare("weight", {1}, {});
    groups.back().object->allocate_zeros();
  }
  groups[2].object->set_owners_factor(0.25);
  for (int time = 0; time < 2; ++time) optimizer->assign_rates(groups);
  optimizer->attach(groups);
  for (const Optimizer::Slot& slot : optimizer->slots()) slot.group.object->gradients()[0] = -1;
  optimizer->update(1, 1);
  std::vector<float> moved;
  for (const auto& group : groups) moved.push_back(span_of(group.object->weights())[0]);
  EXPECT_THAT(moved, ElementsAre(0.5, 0.25, 0.125, 1, 0));
}

TEST(Schedules, GiveHandWorkedRates) {
  const auto rates = [](const std::string& schedule) {
    const auto optimizer = build_optimizer("!SimpleSGDTrainer {e0: 2, schedule: " + schedule + "}");
    optimizer->plan(15);
    return std::vector{optimizer->rate(1), optimizer->rate(4), optimizer->rate(8),
                       optimizer->rate(16)};
  };
  const auto are = [](const std::vector<double>& expected) {
    return testing::Pointwise(testing::DoubleNear(1e-9), expected);
  };
  EXPECT_THAT(rates("!InverseSqrtSchedule {warmup: 4}"), are({0.5, 2, std::sqrt(2), 1}));
  EXPECT_THAT(rates("!LinearSchedule {warmup: 4}"), are({0.5, 2, 4.0 / 3, 0}));
  EXPECT_THAT(rates("!CosineSchedule {warmup: 0.27}"), are({0.5, 2, 1.5, 0}));
  EXPECT_THAT(rates("!LinearSchedule {warmup: 0, steps: 7, final_factor: 0.5}"),
              are({1.875, 1.5, 1, 1}));
  EXPECT_THAT(
      error_of([] { build_optimizer("!AdamTrainer {schedule: !LinearSchedule {}}")->plan({}); }),
      HasSubstr("needs the run's length"));
}

TEST(Schedules, DecayMultipliesNoamsRateAndSurvivesARestart) {
  const auto noam = build_optimizer("!NoamTrainer {alpha: 2, dim: 16, warmup_steps: 100}");
  EXPECT_DOUBLE_EQ(noam->rate(10), 0.005);
  EXPECT_DOUBLE_EQ(noam->rate(400), 0.025);
  noam->decay(0.5);
  noam->restart();
  EXPECT_DOUBLE_EQ(noam->rate(400), 0.0125);
}

TEST(Optimizers, TheClassicOnesTakeHandWorkedSteps) {
  // For the gradients 3 and then 4.
  const double first_adadelta = 3 / std::sqrt(5.5);
  for (const auto& [yaml, distance] : std::map<std::string, double>{
           {"!MomentumSGDTrainer {e0: 0.1, mom: 0.5}", 0.3 + 0.15 + 0.4},
           {"!AdagradTrainer {e0: 0.1}", 0.1 + (0.1 * 4 / 5)},
           {"!AdadeltaTrainer {eps: 1, rho: 0.5}",
            first_adadelta +
                (4 * std::sqrt(((first_adadelta * first_adadelta / 2) + 1) / 11.25))}}) {
    Bench bench(yaml, {1});
    const Tensor before = bench.values();
    for (const int gradient : {6, 8}) bench.update(before.new_full({1}, gradient), 0.5);
    EXPECT_NEAR(before.sub(bench.values()).item<double>(), distance, 1e-5) << yaml;
  }
}

}  // namespace xtrain::test
