#include "xtrain/models/lexical_translator.h"

#include <cmath>
#include "xtrain/base/log.h"
#include "xtrain/models/phrase_decoding.h"
#include "xtrain/models/training_pairs.h"
#include "xtrain/nn/device.h"
#include "xtrain/search/trail.h"

namespace xtrain {
namespace {

std::string kept_phrases(Context& context) {
  const auto learn = [&] {
    log::info("Aligning the words of the training pairs of {}", context.path());
    const auto [sources, targets] = training_pairs(context, AlignedCorpus::kMostPairs);
    return PhraseTable::learn(AlignedCorpus(sources, targets));
  };
  // The counts of several tables add up, so fine-tuning appends those of its own corpus.
  return context.keep_with_model(".phrases.txt", learn,
                                 [&](const std::string& stored) { return stored + learn(); });
}

}  // namespace

class LexicalTranslator::Hypotheses final : public Decoding {
 public:
  Hypotheses(const LexicalTranslator& model, const PackedIds& sources)
      : neural_(model.generator().start(sources)),
        phrases_(model.phrases_, model, model.word_continuations_, sources) {
    const auto guidance = model.guidance_.item<double>();
    lexicon_weight_ = guidance * model.args_.lexicon_weight;
    translator_weight_ = std::lerp(1.0, model.args_.translator_weight, guidance);
  }

  Tensor step(TokenSpan tokens) override {
    // The translator gives next to nothing to a token that it has never seen, as in a foreign name.
    // With this share of the phrases' probability, it cannot veto what they are sure of.
    constexpr double kLeastShare = 2e-3;
    const Tensor offered = to_device(phrases_.step(tokens));
    const Tensor scores = neural_->step(tokens);
    if (lexicon_weight_ > 0) scores.clamp_min_(offered.add(std::log(kLeastShare)));
    return scores.mul_(translator_weight_).add_(offered, lexicon_weight_).log_softmax(1);
  }
  void reorder(std::span<const int32_t> parents) override {
    neural_->reorder(parents);
    phrases_.reorder(parents);
  }
  std::vector<float> attention(int32_t row) const override { return phrases_.attention(row); }

 private:
  std::unique_ptr<Decoding> neural_;
  PhraseDecoding phrases_;
  double lexicon_weight_;
  double translator_weight_;
};

LexicalTranslator::LexicalTranslator(const Args& args, Context& context)
    : args_(args),
      translator_(context.build(args.translator)),
      inference_(context.build(args.inference)),
      phrases_(kept_phrases(context)),
      guidance_(parameters().declare("guidance", {1}, {.centre = 1})) {
  const auto reads_text = [](const Reader& reader) { return reader.format().reads_running_text(); };
  if (translator_->as_generator() == nullptr || !reads_text(src_reader()) ||
      !reads_text(trg_reader())) {
    throw InputError("{}.translator must translate text", context.path());
  }
  word_continuations_ = word_continuations_of(trg_reader());
  parameters().set_owners_factor(0);
  parameters().allocate(context.random());
}

void LexicalTranslator::set_guidance(double guidance) const { guidance_.detach().fill_(guidance); }

Tensor LexicalTranslator::negative_log_likelihood(const Batch& batch, Pass& pass) const {
  return translator_->negative_log_likelihood(batch, pass);
}

Tensor LexicalTranslator::log_probabilities(const Batch& batch, Pass& pass) const {
  return pass.is_training() ? translator_->log_probabilities(batch, pass)
                            : retraced_log_probabilities(*this, batch);
}

std::unique_ptr<Decoding> LexicalTranslator::start(const PackedIds& sources) const {
  return std::make_unique<Hypotheses>(*this, sources);
}

}  // namespace xtrain
