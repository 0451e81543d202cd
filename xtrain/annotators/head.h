#pragma once

#include "xtrain/annotators/annotator.h"
#include "xtrain/annotators/sentence_encoder.h"

namespace xtrain {

struct HeadInputs {
  AnnotatorArgs annotator{};
  Child<SentenceEncoder> encoder{"!WordEncoder {}"};
  std::vector<Child<Annotator>> reads{};
  double dropout = 0.3;
};

constexpr std::tuple kHeadInputRows{
    include(&HeadInputs::annotator, kAnnotatorRows),
    arg("encoder", &HeadInputs::encoder, "Gives each word a vector.").or_ref("model.encoder"),
    arg("reads", &HeadInputs::reads,
        "Taggers whose hidden layer it reads beside the encoder's output."),
    dropout_arg("dropout", &HeadInputs::dropout, "On its input and on its hidden layer.")};

// An annotator that predicts from a SentenceEncoder's output, such as a tagger or a parser.
class Head : public Annotator, public Weighted {
 public:
  using AlsoA = Annotator;

  ColumnNames input_columns() const override;
  TreebankNames treebanks() const override { return encoder_->treebanks(); }

 protected:
  Head(const HeadInputs& args, Context& context);

  // Throws an InputError if it embeds one of the columns that it is to predict.
  void expect_not_to_read(const ColumnNames& columns, const Context& context) const {
    expect_no_peeking({context.path(), Head::input_columns()}, {context.path(), columns});
  }

  int64_t input_dim() const { return input_dim_; }
  // [rows, input_dim()], after dropout.
  Tensor input(SentenceBatch& batch) const;
  // dropout(gelu(x + bias))
  Tensor activate(const Tensor& x, const Tensor& bias, const Packing& rows, Pass& pass) const;
  // Declares an output layer's weight, which Muon leaves to Adam.
  Tensor declare_output(const std::string& name, int64_t inputs, int64_t outputs);
  Tensor declare_bias(const std::string& name, int64_t outputs);

 private:
  std::shared_ptr<SentenceEncoder> encoder_;
  std::vector<std::shared_ptr<Annotator>> others_;
  double dropout_;
  int64_t input_dim_;
};

}  // namespace xtrain
