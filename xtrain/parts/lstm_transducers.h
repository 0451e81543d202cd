#pragma once

#include "xtrain/nn/lstm.h"
#include "xtrain/parts/transducers.h"

namespace xtrain {

// An LSTM that a decoder can run a step at a time, or a BiLSTM in either direction.
class OneWayLstm {
 public:
  static constexpr std::string_view kind = "one-way LSTM";

  virtual ~OneWayLstm() = default;
  virtual const nn::Lstm& lstm() const = 0;
  virtual const Width& input_width() const = 0;
};

struct LstmArgs {
  int layers = 1;
  int input_dim = 512;
  int hidden_dim = 512;
  InitArgs init{};
};

constexpr std::tuple kLstmRows{layers_arg("layers", &LstmArgs::layers, "How many layers."),
                               width_arg("input_dim", &LstmArgs::input_dim, "The input's width."),
                               width_arg("hidden_dim", &LstmArgs::hidden_dim,
                                         "The output's width; two directions have half each."),
                               include(&LstmArgs::init, kInitRows)};

struct LstmNoise {
  double var_dropout = 0.3;
  double weightnoise_std = 0;
};

constexpr std::tuple kLstmNoiseRows{
    dropout_arg("var_dropout", &LstmNoise::var_dropout,
                "On each layer's input and recurrent h, with one mask for the whole sentence."),
    arg("weightnoise_std", &LstmNoise::weightnoise_std,
        "The deviation of Gaussian noise on the weights, in training.")
        .or_global("weight_noise")
        .at_least(0),
    Renamed{"dropout", "var_dropout"}};

class UniLSTMSeqTransducer final : public SeqTransducer, public OneWayLstm, public Weighted {
 public:
  using AlsoA = OneWayLstm;
  struct Args {
    LstmArgs lstm{};
    LstmNoise noise{};
    int decoder_input_dim = 512;
    bool decoder_input_feeding = true;
  };
  static constexpr auto spec = component<SeqTransducer>(
      "UniLSTMSeqTransducer", "A left-to-right LSTM.", include(&Args::lstm, kLstmRows),
      include(&Args::noise, kLstmNoiseRows),
      width_arg("decoder_input_dim", &Args::decoder_input_dim,
                "Under a `decoder` key: the context's width."),
      arg("decoder_input_feeding", &Args::decoder_input_feeding,
          "Under a `decoder` key: whether it also reads the last context."));

  UniLSTMSeqTransducer(const Args& args, Context& context);

  Sequence transduce(const Sequence& input, Pass& pass) const override;
  const nn::Lstm& lstm() const override { return lstm_; }
  const Width& input_width() const override { return input_; }

 private:
  Width input_;
  nn::Lstm lstm_;
};

// Splits an nn::Lstm's state, [sentences, 2 * dim], into h and c.
FinalState split_state(const Tensor& state);

void register_lstm_transducers(Registry& registry);

}  // namespace xtrain
