#include "xtrain/parts/transducers.h"

#include <ATen/ops/cat.h>

#include <ranges>

#include "xtrain/nn/layers.h"
#include "xtrain/parts/transformer_transducer.h"
#include "xtrain/parts/transforms.h"

namespace xtrain {
namespace {

struct IdentitySeqTransducer final : SeqTransducer {
  struct Args {};
  static constexpr auto spec =
      component<SeqTransducer>("IdentitySeqTransducer", "Changes nothing.");

  Sequence transduce(const Sequence& input, Pass& /*pass*/) const override {
    return {input.values, input.rows};
  }
};

class ModularSeqTransducer final : public SeqTransducer {
 public:
  struct Args {
    int input_dim = 512;
    std::vector<Child<SeqTransducer>> modules{};
  };
  static constexpr auto spec = component<SeqTransducer>(
      "ModularSeqTransducer",
      "A chain of transducers. Its final states are all of theirs, in order.",
      width_arg("input_dim", &Args::input_dim, "The input's width."),
      arg("modules", &Args::modules, "The chain.").required(),
      shared_width("input_dim", "modules.0.input_dim"));

  ModularSeqTransducer(const Args& args, Context& context)
      : input_(context, "input_dim", args.input_dim), modules_(context.build(args.modules)) {}

  Sequence transduce(const Sequence& input, Pass& pass) const override {
    Sequence chain{input_.of(input.values), input.rows};
    for (const auto& module : modules_) {
      Sequence next = module->transduce(chain, pass);
      next.finals.insert(next.finals.begin(), chain.finals.begin(), chain.finals.end());
      chain = std::move(next);
    }
    return chain;
  }

  double longest_input(double longest_output) const override {
    for (const auto& module : std::views::reverse(modules_))
      longest_output = module->longest_input(longest_output);
    return longest_output;
  }

 private:
  Width input_;
  std::vector<std::shared_ptr<SeqTransducer>> modules_;
};

class ResidualSeqTransducer final : public SeqTransducer, public Weighted {
 public:
  struct Args {
    Child<SeqTransducer> child{};
    int input_dim = 512;
    bool layer_norm = false;
    double dropout = 0.3;
  };
  static constexpr auto spec = component<SeqTransducer>(
      "ResidualSeqTransducer", "x + dropout(child(x)). Its final states are the child's.",
      arg("child", &Args::child, "It must keep the length and the width.").required(),
      width_arg("input_dim", &Args::input_dim, "The width."),
      arg("layer_norm", &Args::layer_norm, "Normalise the sum."),
      dropout_arg("dropout", &Args::dropout, "On the child's output."));

  ResidualSeqTransducer(const Args& args, Context& context)
      : width_(context, "input_dim", args.input_dim),
        path_(context.path()),
        child_(context.build(args.child)),
        dropout_(args.dropout) {
    if (args.layer_norm) norm_.emplace(Scope(parameters(), "norm"), args.input_dim);
    parameters().allocate(context.random());
  }

  Sequence transduce(const Sequence& input, Pass& pass) const override {
    Sequence output = child_->transduce(input, pass);
    if (output.rows.rows() != input.rows.rows()) {
      throw InputError("{}.child must not shorten its input", path_);
    }
    output.values =
        width_.of(input.values)
            .add(ops::drop(width_.of(output.values), pass.dropout(dropout_, input.rows)));
    if (norm_) output.values = (*norm_)(output.values);
    return output;
  }

  double longest_input(double longest_output) const override {
    return child_->longest_input(longest_output);
  }

 private:
  Width width_;
  std::string path_;
  std::shared_ptr<SeqTransducer> child_;
  double dropout_;
  std::optional<nn::LayerNorm> norm_;
};

enum class PositionJoin : uint8_t { sum, concat };
constexpr auto names_of(PositionJoin /*unused*/) { return std::array{"sum", "concat"}; }

class PositionalSeqTransducer final : public SeqTransducer, public Weighted {
 public:
  struct Args {
    int max_pos = 1;
    PositionJoin op = PositionJoin::sum;
    int input_dim = 512;
    double dropout = 0.3;
    WeightInit init{};
  };
  static constexpr auto spec = component<SeqTransducer>(
      "PositionalSeqTransducer", "Gives each position a learned vector, then applies dropout.",
      arg("max_pos", &Args::max_pos,
          "How many positions, that of `</s>` included. A longer source is skipped in training and "
          "cropped in prediction.")
          .required()
          .at_least(1),
      arg("op", &Args::op, "Add the vector, or put it beside the input."),
      width_arg("input_dim", &Args::input_dim, "The width of the input and of the vectors."),
      dropout_arg("dropout", &Args::dropout, "On the result."),
      include(&Args::init, kWeightInitRows),
      Retired{"emb_type", "param", "positions are always learned"});

  PositionalSeqTransducer(const Args& args, Context& context)
      : args_(args),
        path_(context.path()),
        shares_last_vector_(context.revision(2) == 1),
        input_(context, "input_dim", args.input_dim),
        table_(parameters().declare(
            "weight", {args.max_pos, args.input_dim},
            context.build(args.init.param_init)->for_matrix(args.max_pos, args.input_dim))) {
    parameters().allocate(context.random());
  }

  Sequence transduce(const Sequence& input, Pass& pass) const override {
    if (!shares_last_vector_ && input.rows.longest() > args_.max_pos) {
      throw InputError("{}.max_pos is {}, but a sentence needs {} positions", path_, args_.max_pos,
                       input.rows.longest());
    }
    Tokens positions;
    for (const int32_t position : input.rows.positions()) {
      positions.push_back(std::min(position, args_.max_pos - 1));
    }
    const Tensor x = input_.of(input.values);
    const Tensor places = ops::look_up(table_, positions);
    const Tensor joined = args_.op == PositionJoin::sum ? x.add(places) : at::cat({x, places}, 1);
    return Sequence::ending_at_last_row(ops::drop(joined, pass.dropout(args_.dropout, input.rows)),
                                        input.rows);
  }

  double longest_input(double longest_output) const override {
    return shares_last_vector_ ? longest_output : std::min<double>(longest_output, args_.max_pos);
  }

 private:
  Args args_;
  std::string path_;
  bool shares_last_vector_;  // Whether positions past the table use its last vector.
  Width input_;
  Tensor table_;
};

class MultiHeadAttentionSeqTransducer final : public SeqTransducer, public Weighted {
 public:
  struct Args {
    int input_dim = 512;
    double dropout = 0.3;
    InitArgs init{};
    int num_heads = 8;

    void check(Problems& problems) const {
      if (input_dim % num_heads == 0) return;
      problems.error("num_heads", fmt::format("input_dim ({}) must be a multiple of num_heads ({})",
                                              input_dim, num_heads));
    }
  };
  static constexpr auto spec = component<SeqTransducer>(
      "MultiHeadAttentionSeqTransducer",
      "Scaled dot-product self-attention over the whole sentence.", kReadsAhead,
      width_arg("input_dim", &Args::input_dim, "The width."),
      dropout_arg("dropout", &Args::dropout, "On the attention weights."),
      include(&Args::init, kInitRows),
      arg("num_heads", &Args::num_heads, "Heads. They divide `input_dim`.").at_least(1));

  MultiHeadAttentionSeqTransducer(const Args& args, Context& context)
      : args_(args),
        input_(context, "input_dim", args.input_dim),
        in_(Scope(parameters(), "in"), args.input_dim, args.input_dim, {args.init, context},
            nn::Bias::with, 3),
        out_(Scope(parameters(), "out"), args.input_dim, args.input_dim, {args.init, context}) {
    parameters().allocate(context.random());
  }

  Sequence transduce(const Sequence& input, Pass& pass) const override {
    const Tensor attended =
        ops::self_attention(in_(input_.of(input.values)), input.rows, args_.num_heads,
                            /*causal=*/false, pass.dropout(args_.dropout, input.rows));
    return Sequence::ending_at_last_row(out_(attended), input.rows);
  }

 private:
  Args args_;
  Width input_;
  nn::Linear in_;
  nn::Linear out_;
};

class TransformSeqTransducer final : public SeqTransducer {
 public:
  struct Args {
    Child<Transform> transform{};
    int downsample_by = 1;

    bool joins_positions() const { return downsample_by != 1; }
  };
  static constexpr auto spec = component<SeqTransducer>(
      "TransformSeqTransducer", "Applies a transform at each position.",
      trait_if(kReadsAhead, &Args::joins_positions),
      arg("transform", &Args::transform, "The transform.").required(),
      arg("downsample_by", &Args::downsample_by, "First put this many positions side by side.")
          .at_least(1)
          .at_most(4096));

  TransformSeqTransducer(const Args& args, Context& context)
      : transform_(context.build(args.transform)), factor_(args.downsample_by) {}

  Sequence transduce(const Sequence& input, Pass& /*pass*/) const override {
    const Sequence folded = input.folded(factor_);
    return Sequence::ending_at_last_row(transform_->apply(folded.values), folded.rows);
  }

  double longest_input(double longest_output) const override { return longest_output * factor_; }

 private:
  std::shared_ptr<Transform> transform_;
  int factor_;
};

}  // namespace

void register_transducers(Registry& registry) {
  registry.add<IdentitySeqTransducer>();
  registry.add<ModularSeqTransducer>();
  registry.add<ResidualSeqTransducer>();
  registry.add<PositionalSeqTransducer>();
  registry.add<MultiHeadAttentionSeqTransducer>();
  registry.add<TransformSeqTransducer>();
  registry.add<TransformerSeqTransducer>();
}

}  // namespace xtrain
