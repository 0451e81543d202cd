#pragma once

#include "xtrain/annotators/calibration.h"
#include "xtrain/annotators/sentence_batch.h"
#include "xtrain/data/sentence_reader.h"
#include "xtrain/models/model.h"
#include "xtrain/text/folding.h"

namespace xtrain {

class Segmenter;

struct AnnotatorArgs {
  Child<SentenceReader> reader{};
  Child<Inference> inference{"!AnnotatingInference {}"};
};

constexpr std::tuple kAnnotatorRows{
    arg("reader", &AnnotatorArgs::reader, "Reads and writes the sentences.")
        .or_ref("model.reader")
        .required(),
    arg("inference", &AnnotatorArgs::inference,
        "How it predicts, when it is the model that is run.")};

// A model that fills in columns of sentences: a tagger, a parser, a segmenter or a pipeline of
// them. It reads Sentence records rather than token ids, and each part keeps its own label sets. A
// subclass implements log_likelihoods() for training and annotate() for prediction, both on a
// SentenceBatch.
class Annotator : public Model {
 public:
  static constexpr std::string_view kind = "annotator";
  static constexpr Trait family_trait = kReadsAnnotatedFiles;

  // [sentences]: the log-probability of each sentence's gold annotation.
  virtual Tensor log_likelihoods(SentenceBatch& batch) const = 0;
  // Writes the model's predictions into the sentences' columns.
  virtual void annotate(SentenceBatch& batch) const = 0;
  // The segmenter that divides raw text for this model; null if there is none.
  virtual const Segmenter* segmenter() const { return nullptr; }
  // Whether it fills the columns head and deprel.
  virtual bool parses() const { return false; }

  // Whether annotate() leaves the fields that SentenceBatch::is_given(), and fits the rest to them.
  virtual bool keeps_given() const { return false; }
  // The step whose choices a word's confidence is about. It fills SentenceBatch::log_probs_of().
  struct Rating {
    const Annotator* step;
    const Calibration* calibration;
  };
  virtual std::optional<Rating> rating() const { return std::nullopt; }
  // The treebanks that it tells apart, by the names that their sentences give them.
  virtual TreebankNames treebanks() const { return {}; }

  // The columns that it fills. If it does not say, evaluation cannot hide their gold values.
  virtual std::optional<ColumnNames> predicted_columns() const { return std::nullopt; }
  // The columns that it reads.
  virtual ColumnNames input_columns() const { return {}; }
  // Whether it could write `value` in this column beside the word `form`.
  virtual bool knows_label(std::string_view column, std::string_view form,
                           std::string_view value) const;

  // A hidden layer that others may read: [rows, state_dim()]. The width is 0 if there is none.
  virtual int64_t state_dim() const { return 0; }
  virtual Tensor states(SentenceBatch& /*batch*/) const { return {}; }

  const SentenceReader& reader() const { return *reader_; }
  Folding folding() const { return folding_; }
  // Whether this is a saved run of revision 1, which is exempt from the checks on input columns and
  // metrics.
  bool is_exempt_from_checks() const { return is_exempt_; }
  const Reader& src_reader() const override { return *reader_; }
  const Reader& trg_reader() const final { return src_reader(); }
  const Inference& inference() const final { return *inference_; }
  bool needs_aligned_targets() const final { return true; }
  Tensor log_probabilities(const Batch& batch, Pass& pass) const override;
  Tensor negative_log_likelihood(const Batch& batch, Pass& pass) const override {
    return log_probabilities(batch, pass).sum().neg();
  }

 protected:
  Annotator(const AnnotatorArgs& args, Context& context)
      : reader_(context.build(args.reader)),
        inference_(context.build(args.inference)),
        folding_(folding_at(context.renewed_revision(kFoldingRevision))),
        is_exempt_(context.is_saved() && folding_ == Folding::none) {}

  std::vector<Sentence> gold_sentences(const Batch& batch) const;
  struct Part {
    std::string path;
    ColumnNames columns;
  };
  // Throws an InputError if a column that `reader_part` reads would leak a column that `predicting`
  // has yet to predict.
  void expect_no_peeking(const Part& reader_part, const Part& predicting) const;

 private:
  std::shared_ptr<SentenceReader> reader_;
  std::shared_ptr<Inference> inference_;
  Folding folding_;
  bool is_exempt_;
};

void register_annotators(Registry& registry);

}  // namespace xtrain
