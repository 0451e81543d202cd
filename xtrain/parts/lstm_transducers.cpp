#include "xtrain/parts/lstm_transducers.h"

#include <ATen/ops/cat.h>

namespace xtrain {
namespace {

// Runs one layer in one or both directions, and adds its final state to the input's.
Sequence run_layer(const nn::Lstm& forward, const nn::Lstm* backward, Sequence input, Pass& pass) {
  const nn::Lstm::Output output =
      backward != nullptr
          ? nn::Lstm::run_both_ways(forward, *backward, input.values, input.rows, pass)
          : forward.run(input.values, input.rows, false, pass);
  input.finals.push_back(split_state(output.states.back()));
  return {output.values, input.rows, input.finals};
}

void expect_even(const LstmArgs& args, Problems& problems) {
  if (args.hidden_dim % 2 == 0) return;
  problems.error("hidden_dim", "hidden_dim is the total of two directions, so it must be even");
}

// A stack of LSTM layers. A subclass says in between() what happens from one to the next.
class LayeredLstm : public SeqTransducer, public Weighted {
 public:
  Sequence transduce(const Sequence& input, Pass& pass) const override {
    Sequence sequence{input_.of(input.values), input.rows};
    for (size_t i = 0; i < forward_.size(); ++i) {
      if (i > 0) sequence = between(sequence, i - 1, pass);
      sequence =
          run_layer(forward_[i], backward_.empty() ? nullptr : &backward_[i], sequence, pass);
    }
    return sequence;
  }

 protected:
  // `widening(i)` is how many times wider than layer i's output the next one's input is.
  LayeredLstm(
      const LstmArgs& args, const LstmNoise& noise, bool both_ways, Context& context,
      const std::function<int64_t(int layer)>& widening = [](int) { return 1; })
      : input_(context, "input_dim", args.input_dim) {
    const Initializers init(args.init, context);
    for (int i = 0; i < args.layers; ++i) {
      const nn::LstmOptions options{
          .input_dim = i == 0 ? args.input_dim : args.hidden_dim * widening(i - 1),
          .hidden_dim = args.hidden_dim / (both_ways ? 2 : 1),
          .dropout = noise.var_dropout,
          .weight_noise = noise.weightnoise_std};
      const Scope layer(parameters(), std::to_string(i));
      forward_.emplace_back(layer / "forward", options, init);
      if (both_ways) backward_.emplace_back(layer / "backward", options, init);
    }
    parameters().allocate(context.random());
  }

 private:
  virtual Sequence between(const Sequence& below, size_t /*layer*/, Pass& /*pass*/) const {
    return below;
  }

  Width input_;
  std::vector<nn::Lstm> forward_;
  std::vector<nn::Lstm> backward_;
};

class BiLSTMSeqTransducer final : public LayeredLstm {
 public:
  struct Args {
    LstmArgs lstm{};
    LstmNoise noise{};
    std::vector<Child<OneWayLstm>> forward_layers{};
    std::vector<Child<OneWayLstm>> backward_layers{};

    void check(Problems& problems) const {
      if (forward_layers.empty()) expect_even(lstm, problems);
      if (forward_layers.size() == backward_layers.size()) return;
      problems.error("backward_layers", "forward_layers and backward_layers must be equally many");
    }
  };
  static constexpr auto spec = component<SeqTransducer>(
      "BiLSTMSeqTransducer", "An LSTM in both directions. Each layer reads both of the one below.",
      kReadsAhead, include(&Args::lstm, kLstmRows), include(&Args::noise, kLstmNoiseRows),
      arg("forward_layers", &Args::forward_layers,
          "LSTMs to use, with their own settings, in place of those that the other arguments "
          "describe."),
      arg("backward_layers", &Args::backward_layers, "Those for the other direction."));

  BiLSTMSeqTransducer(const Args& args, Context& context)
      : LayeredLstm(args.forward_layers.empty() ? args.lstm : LstmArgs{.layers = 0}, args.noise,
                    true, context),
        given_forward_(context.build(args.forward_layers)),
        given_backward_(context.build(args.backward_layers)) {}

  Sequence transduce(const Sequence& input, Pass& pass) const override {
    if (given_forward_.empty()) return LayeredLstm::transduce(input, pass);
    Sequence sequence{input.values, input.rows};
    for (size_t i = 0; i < given_forward_.size(); ++i) {
      given_backward_[i]->input_width().of(given_forward_[i]->input_width().of(sequence.values));
      sequence = run_layer(given_forward_[i]->lstm(), &given_backward_[i]->lstm(), sequence, pass);
    }
    return sequence;
  }

 private:
  std::vector<std::shared_ptr<OneWayLstm>> given_forward_;
  std::vector<std::shared_ptr<OneWayLstm>> given_backward_;
};

class CudnnLSTMSeqTransducer final : public LayeredLstm {
 public:
  struct Args {
    LstmArgs lstm{};
    bool bidirectional = false;
    double vert_dropout = 0.3;

    void check(Problems& problems) const {
      if (bidirectional) expect_even(lstm, problems);
    }
  };
  static constexpr auto spec = component<SeqTransducer>(
      "CudnnLSTMSeqTransducer", "An LSTM with plain dropout between its layers. It needs no GPU.",
      trait_if(kReadsAhead, &Args::bidirectional), include(&Args::lstm, kLstmRows),
      arg("bidirectional", &Args::bidirectional, "Run in both directions."),
      dropout_arg("vert_dropout", &Args::vert_dropout, "Between layers."));

  CudnnLSTMSeqTransducer(const Args& args, Context& context)
      : LayeredLstm(args.lstm, {.var_dropout = 0}, args.bidirectional, context),
        dropout_(args.vert_dropout) {}

 private:
  Sequence between(const Sequence& below, size_t /*layer*/, Pass& pass) const override {
    return {ops::drop(below.values, pass.dropout(dropout_, below.rows)), below.rows, below.finals};
  }

  double dropout_;
};

enum class Downsampling : uint8_t { concat, skip };
constexpr auto names_of(Downsampling /*unused*/) { return std::array{"concat", "skip"}; }

class PyramidalLSTMSeqTransducer final : public LayeredLstm {
 public:
  struct Args {
    LstmArgs lstm{};
    LstmNoise noise{};
    Downsampling downsampling_method = Downsampling::concat;
    std::vector<int> reduce_factor{2};

    int64_t factor_after(size_t layer) const {
      return reduce_factor[reduce_factor.size() == 1 ? 0 : layer];
    }
    void check(Problems& problems) const {
      expect_even(lstm, problems);
      if (reduce_factor.size() == 1 || std::ssize(reduce_factor) == lstm.layers - 1) return;
      problems.error("reduce_factor", "give one reduce_factor, or one fewer than there are layers");
    }
  };
  static constexpr auto spec = component<SeqTransducer>(
      "PyramidalLSTMSeqTransducer", "A BiLSTM whose sequence is shortened between layers.",
      kReadsAhead, include(&Args::lstm, kLstmRows), include(&Args::noise, kLstmNoiseRows),
      arg("downsampling_method", &Args::downsampling_method,
          "Put neighbours side by side, or keep the first."),
      arg("reduce_factor", &Args::reduce_factor,
          "By how much: for all gaps between layers, or for each.")
          .at_least(1)
          .at_most(4096));

  PyramidalLSTMSeqTransducer(const Args& args, Context& context)
      : LayeredLstm(args.lstm, args.noise, true, context,
                    [&](int layer) {
                      return args.downsampling_method == Downsampling::concat
                                 ? args.factor_after(layer)
                                 : 1;
                    }),
        args_(args) {}

  double longest_input(double longest_output) const override {
    for (int layer = 0; layer + 1 < args_.lstm.layers; ++layer)
      longest_output *= static_cast<double>(args_.factor_after(layer));
    return longest_output;
  }

 private:
  Sequence between(const Sequence& below, size_t layer, Pass& /*pass*/) const override {
    const int64_t factor = args_.factor_after(layer);
    return args_.downsampling_method == Downsampling::concat ? below.folded(factor)
                                                             : below.thinned(factor);
  }

  Args args_;
};

}  // namespace

FinalState split_state(const Tensor& state) {
  const std::vector<Tensor> halves = state.chunk(2, 1);
  return {halves[0], halves[1]};
}

UniLSTMSeqTransducer::UniLSTMSeqTransducer(const Args& args, Context& context)
    : input_(context, "input_dim", args.lstm.input_dim),
      lstm_(Scope(parameters()),
            {args.lstm.layers, args.lstm.input_dim, args.lstm.hidden_dim,
             args.decoder_input_feeding && context.has(kInDecoder) ? args.decoder_input_dim : 0,
             args.noise.var_dropout, args.noise.weightnoise_std},
            {args.lstm.init, context}) {
  parameters().allocate(context.random());
}

Sequence UniLSTMSeqTransducer::transduce(const Sequence& input, Pass& pass) const {
  const nn::Lstm::Output output = lstm_.run(input_.of(input.values), input.rows, false, pass);
  Sequence sequence{output.values, input.rows};
  for (const Tensor& state : output.states) sequence.finals.push_back(split_state(state));
  return sequence;
}

void register_lstm_transducers(Registry& registry) {
  registry.add<UniLSTMSeqTransducer>();
  registry.add<BiLSTMSeqTransducer>();
  registry.add<CudnnLSTMSeqTransducer>();
  registry.add<PyramidalLSTMSeqTransducer>();
}

}  // namespace xtrain
