#pragma once

#include "xtrain/nn/op_support.h"
#include "xtrain/nn/transformer_stack.h"
#include "xtrain/parts/transducers.h"

namespace xtrain {

class TransformerSeqTransducer final : public SeqTransducer, public Weighted {
 public:
  struct Args {
    int layers = 4;
    int input_dim = 512;
    int heads = 8;
    std::optional<int> ff_dim{};
    Activation activation = Activation::gelu;
    Positions positions = Positions::rotary;
    double dropout = 0.1;
    double attention_dropout = 0;

    void check(Problems& problems) const {
      const int multiple = heads * (positions == Positions::rotary ? 2 : 1);
      if (input_dim % multiple == 0) return;
      problems.error("heads", fmt::format("with {} heads, input_dim ({}) must be a multiple of {}",
                                          heads, input_dim, multiple));
    }
  };
  static constexpr auto spec = component<SeqTransducer>(
      "TransformerSeqTransducer", "A pre-norm Transformer encoder.", kReadsAhead,
      layers_arg("layers", &Args::layers, "How many layers."),
      width_arg("input_dim", &Args::input_dim, "The width of the input and of the output."),
      arg("heads", &Args::heads, "Attention heads. They divide `input_dim`.")
          .at_least(1)
          .at_most(4096),
      arg("ff_dim", &Args::ff_dim, "The feed-forward width; 4 × input_dim by default.").at_least(1),
      arg("activation", &Args::activation, "The feed-forward function."),
      arg("positions", &Args::positions,
          "Sinusoids added to the input, or rotations in attention."),
      dropout_arg("dropout", &Args::dropout,
                  "On each sublayer's output, and inside the feed-forward layer."),
      arg("attention_dropout", &Args::attention_dropout, "On attention weights.")
          .at_least(0)
          .below(1));

  TransformerSeqTransducer(const Args& args, Context& context)
      : input_(context, "input_dim", args.input_dim),
        adds_sinusoids_(args.positions == Positions::sinusoidal),
        stack_(Scope(parameters()),
               {.layers = args.layers,
                .dim = args.input_dim,
                .heads = args.heads,
                .ff_dim = args.ff_dim ? *args.ff_dim : int64_t{4} * args.input_dim,
                .norm = nn::NormPlace::pre,
                .activation = args.activation,
                .rotary = !adds_sinusoids_,
                .is_decoder = false,
                .dropout = args.dropout,
                .attention_dropout = args.attention_dropout,
                .activation_dropout = args.dropout}) {
    parameters().allocate(context.random());
  }

  Sequence transduce(const Sequence& input, Pass& pass) const override {
    Tensor x = input_.of(input.values);
    if (adds_sinusoids_) {
      x = x.add(ops::gather_rows(ops::sinusoids(input.rows.longest(), x.size(1)),
                                 input.rows.positions()));
    }
    return Sequence::ending_at_last_row(stack_.forward(x, input.rows, pass), input.rows);
  }

 private:
  Width input_;
  bool adds_sinusoids_;
  nn::TransformerStack stack_;
};

}  // namespace xtrain
