#pragma once

#include "xtrain/annotators/sentence_batch.h"
#include "xtrain/pretrained/backbone.h"
#include "xtrain/text/folding.h"

namespace xtrain {

enum class SubwordPooling : uint8_t { mean, first, last };
constexpr auto names_of(SubwordPooling /*unused*/) { return std::array{"mean", "first", "last"}; }

constexpr std::string_view kWindowHelp =
    "A sentence of more subwords is read in overlapping windows. By default, as many as the model "
    "can take.";
constexpr std::string_view kRateFactorHelp =
    "The published weights learn at this times the trainer's rate.";
constexpr double kUsualRateFactor = 0.02;

// A published encoder that gives a vector to each word of a sentence.
class WordBackbone : public Backbone {
 public:
  // What stands for each subword, [tokens, dim]. The sentences are in the model's own ids, with
  // their special tokens.
  virtual Tensor subword_states(const PackedIds& sentences, const Packing& rows,
                                Pass& pass) const = 0;

 protected:
  WordBackbone(const SourceArgs& source, SubwordPooling pooling, std::optional<int> window,
               Context& context);

  // Reports the arguments that freezing leaves without an effect.
  static void check_freezing(const TuningArgs& tuning, bool freezes_all, double rate_factor,
                             Problems& problems);
  void expect_at_most(const char* argument, int64_t value, int64_t most,
                      const Context& context) const;

  // [the batch's rows, dim]
  Tensor word_states(SentenceBatch& batch) const;
  Publication publication() override;

 private:
  struct Subwords;

  void add_sentence(const Sentence& sentence, Subwords& subwords) const;

  SubwordPooling pooling_;
  Folding folding_;
  std::unique_ptr<hub::Tokenizer> tokenizer_;
  int64_t window_;
};

}  // namespace xtrain
