#include "xtrain/nn/lstm.h"

#include <ATen/ops/cat.h>
#include <ATen/ops/lstm.h>
#include <c10/core/GradMode.h>

#include "test/nn/references.h"
#include "test/support/building.h"

namespace xtrain::test {
namespace {

const Packing kRagged({0, 3, 10, 11, 18, 22, 24, 29, 31});

struct TwoLayers {
  explicit TwoLayers(double dropout = 0)
      : lstm(Scope(group), {2, 5, 7, 0, dropout}, initializers()) {
    group.allocate(Random(1));
  }

  static Initializers initializers() {
    static const Registry kRegistry = registry_of({register_initializers});
    const auto uniform =
        load_component<Initializer>(parse_yaml("!UniformInitializer {scale: 0.6}"), kRegistry);
    Context context;
    return {{{uniform}, uniform}, context};
  }

  // As at::lstm takes them: input weight, recurrent weight and two biases for each layer.
  Tensors in_libtorchs_layout() const {
    Tensors all;
    for (size_t first = 0; first < group.parameters().size(); first += 3) {
      const auto own = std::span(group.parameters()).subspan(first, 3);
      const Tensor forget_bias = own[1].tensor.new_zeros({28});
      forget_bias.narrow(0, 7, 7).fill_(1);
      all.insert(all.end(), {own[0].tensor, own[2].tensor, own[1].tensor, forget_bias});
    }
    return all;
  }

  ParameterGroup group;
  nn::Lstm lstm;
};

}  // namespace

TEST(Lstm, IsLibTorchsOnEachSentenceInEitherDirection) {
  const TwoLayers model;
  Random random(2);
  const Tensor x = random_tensor({kRagged.rows(), 5}, random);
  for (const bool backwards : {false, true}) {
    const auto ordered = [&](const Tensor& rows) { return backwards ? rows.flip(0) : rows; };
    Pass pass = Pass::evaluation();
    const nn::Lstm::Output output = model.lstm.run(x, kRagged, backwards, pass);
    for (int64_t i = 0; i < kRagged.sentences(); ++i) {
      const auto own = [&](const Tensor& all) {
        return ordered(all.narrow(0, kRagged.offset(i), kRagged.length(i)));
      };
      const Tensor zeros = x.new_zeros({2, 1, 7});
      const auto [values, h, c] =
          at::lstm(own(x).unsqueeze(1), {zeros, zeros}, model.in_libtorchs_layout(), true, 2, 0,
                   false, false, false);
      EXPECT_TRUE(close_to(own(output.values), values.squeeze(1)));
      for (const int64_t layer : {0, 1}) {
        EXPECT_TRUE(close_to(output.states[layer][i], at::cat({h[layer][0], c[layer][0]})));
      }
    }
  }
}

TEST(Lstm, GivesTheSameBitsWithoutGradientsOnAnyThreads) {
  const TwoLayers model;
  Random random(2);
  const Tensor x = random_tensor({kRagged.rows(), 5}, random).requires_grad_();
  Pass pass = Pass::evaluation();
  const nn::Lstm::Output kept = model.lstm.run(x, kRagged, true, pass);
  const c10::NoGradGuard no_grad;
  for (const int threads : {3, 1}) {
    start_runtime(threads);
    const nn::Lstm::Output passing = model.lstm.run(x, kRagged, true, pass);
    EXPECT_TRUE(passing.values.equal(kept.values));
    EXPECT_TRUE(passing.states.back().equal(kept.states.back()));
  }
}

TEST(Lstm, DropsTheSameInputsAtEveryStepOfASentence) {
  const TwoLayers model(0.5);
  Random random(3);
  const Tensor x = random_tensor({kRagged.rows(), 5}, random).set_requires_grad(true);
  Pass pass = Pass::training(random);
  model.lstm.run(x, kRagged, false, pass).values.sum().backward();
  const Tensor dropped = x.grad().eq(0);
  for (int64_t i = 0; i < kRagged.sentences(); ++i) {
    const Tensor own = dropped.narrow(0, kRagged.offset(i), kRagged.length(i));
    EXPECT_TRUE(own.equal(own[0].expand_as(own)));
  }
  EXPECT_NEAR(dropped.sum().item<double>() / static_cast<double>(dropped.numel()), 0.5, 0.25);
}

TEST(Reference, LoopWeight) {
  for (const int64_t width : {3, 32, 45, 300}) {
    expect_like_reference({{17, 70}, {width, 70}, {17, width}}, [](const Tensors& x) {
      const ops::LoopWeight weight(x[1]);
      Tensors steps{weight(x[0], x[2])};
      for (int64_t rows = 1; rows <= 7; ++rows) steps.push_back(weight(x[0].narrow(0, rows, rows)));
      return at::cat(steps);
    });
  }
}

TEST(Reference, LstmSteps) {
  for (const int64_t dim : {3, 16, 45}) {
    for (const Dropout& dropout : {Dropout(), Dropout(0.3, 7, kRagged)}) {
      expect_like_reference({{20, 4 * dim}, {9, 2 * dim}, {4 * dim, dim}}, [&](const Tensors& x) {
        const ops::LoopWeight recurrent(x[2]);
        Tensors states{x[1]};
        for (const Tensor& step : x[0].mul(3).split_with_sizes({9, 9, 2})) {
          states.push_back(ops::lstm_step(step, states.back(), recurrent, dropout));
        }
        return at::cat(states);
      });
    }
  }
}

TEST(Reference, AttentionSteps) {
  const int64_t rows = kRagged.rows();
  for (const int64_t dim : {3, 16, 45}) {
    for (const bool additive : {false, true}) {
      expect_like_reference({{5, dim}, {rows, dim}, {rows, dim + 2}, {dim}}, [&](const Tensors& x) {
        const ops::AttendedSource source{
            ops::LoopInput(additive ? x[1] : x[1].mul(x[3])), ops::LoopInput(x[2]),
            additive ? std::optional(ops::LoopInput(x[3])) : std::nullopt, kRagged};
        const ops::AttentionStep first =
            ops::attention_step(x[0].narrow(0, 0, 3), Tokens{3, 2, 0}, source);
        const ops::AttentionStep second =
            ops::attention_step(x[0].narrow(0, 3, 2), Tokens{1, 3}, source);
        return at::cat(
            {at::cat({first.context, second.context}), at::cat({first.weights, second.weights})},
            1);
      });
    }
  }
}

TEST(Reference, DropAndLookUp) {
  expect_like_reference({{9, 45}}, [](const Tensors& x) {
    return ops::drop(ops::look_up(x[0], Tokens{8, 0, 8, 3}), Dropout(0.4, 1, kRagged));
  });
}

// With five threads, each direction is shared by two.
TEST(LstmLayer, EqualsItsReferenceOnAnyNumberOfThreads) {
  for (const int threads : {5, 1}) {
    start_runtime(threads);
    expect_like_reference({{31, 76}, {76, 19}, {31, 76}, {76, 19}}, [](const Tensors& in) {
      const Steps ahead(kRagged);
      const Dropout dropout(0.3, 7, ahead.sentence_keys());
      return ops::lstm_layer(
          std::array<ops::LstmSweep, 2>{{{in[0], in[1].mul(0.3), dropout, ahead},
                                         {in[2], in[3].mul(0.3), {}, Steps(kRagged, true)}}});
    });
  }
}

}  // namespace xtrain::test
