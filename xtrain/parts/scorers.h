#pragma once

#include "xtrain/data/reader.h"
#include "xtrain/nn/initializer.h"
#include "xtrain/parts/transforms.h"
#include "xtrain/text/vocab.h"

namespace xtrain {

// Turns rows into distributions over classes.
class Scorer : public Component {
 public:
  static constexpr std::string_view kind = "scorer";

  // The scalar loss, summed over rows.
  virtual Tensor loss(const Tensor& x, TokenSpan targets) const = 0;
  // [rows, classes]
  virtual Tensor log_probs(const Tensor& x) const = 0;
  // [rows]
  virtual Tensor target_log_probs(const Tensor& x, TokenSpan targets) const = 0;
  // Throws an InputError unless it has a class for each of the reader's ids or labels.
  virtual void serve(Reader& reader) const = 0;
  // The share of the target that loss() spreads over all classes.
  virtual double label_smoothing() const { return 0; }
};

class Softmax final : public Scorer, public Weighted {
 public:
  struct Args {
    int input_dim = 512;
    std::optional<int> vocab_size{};
    Child<Vocab> vocab{};
    Child<Reader> trg_reader{"!Ref {path: model.src_reader, default: null}"};
    double label_smoothing = 0;
    InitArgs init{};
    Child<Projector> output_projector{};
  };
  static constexpr auto spec = component<Scorer>(
      "Softmax", "A linear map and a softmax.",
      width_arg("input_dim", &Args::input_dim,
                "The input's width, unless `output_projector` gives it."),
      arg("vocab_size", &Args::vocab_size,
          "How many classes; by default as many as `vocab`, or else the reader, has.")
          .at_least(1)
          .at_most(1'000'000'000),
      arg("vocab", &Args::vocab, "The words."),
      arg("trg_reader", &Args::trg_reader, "The reader; for a language model, its only one.")
          .or_ref("model.trg_reader"),
      arg("label_smoothing", &Args::label_smoothing,
          "The share of the target spread over all classes, in dev loss too.")
          .at_least(0)
          .below(1),
      include(&Args::init, kInitRows),
      arg("output_projector", &Args::output_projector,
          "A map to use in place of its own, such as the target's `!DenseWordEmbedder`."));

  Softmax(const Args& args, Context& context);

  Tensor loss(const Tensor& x, TokenSpan targets) const override;
  Tensor log_probs(const Tensor& x) const override;
  Tensor target_log_probs(const Tensor& x, TokenSpan targets) const override;
  void serve(Reader& reader) const override;
  double label_smoothing() const override { return smoothing_; }
  bool grow(const Growth& growth) const override;

 private:
  Width input_;
  std::string path_;
  double smoothing_;
  std::shared_ptr<Projector> projector_;
  Tensor weight_;
  Tensor bias_;
};

}  // namespace xtrain
