#include "xtrain/amr/amr_parser.h"

#include <c10/core/GradMode.h>
#include <numeric>
#include "xtrain/amr/amr_constraint.h"
#include "xtrain/amr/amr_inference.h"
#include "xtrain/nn/growth.h"
#include "xtrain/nn/op_support.h"

namespace xtrain {
namespace {

constexpr double kLeastProbability = 1e-20;

template <class Wanted>
const Wanted& reader_as(const Child<Reader>& own, const Reader& translators, Context& context) {
  const auto* wanted = dynamic_cast<const Wanted*>(context.build(own).get());
  if (wanted == &translators) return *wanted;
  throw InputError("{} and its translator must have one and the same !{}", context.path(),
                   Wanted::spec.tag);
}

void count_right_answers(const Tensor& probabilities, TokenSpan targets,
                         std::span<const std::string> tokens, Tallies& tallies) {
  const Tensor best = ops::top_k(probabilities.detach(), 1).columns;
  for (size_t i = 0; i < targets.size(); ++i) {
    const double right = best.const_data_ptr<int64_t>()[i] == targets[i] ? 1 : 0;
    if (is_role(tokens[i])) tallies.add("relation_accuracy", right, 1);
    if (i >= 2 && tokens[i - 2] == "(") tallies.add("concept_accuracy", right, 1);
  }
}

}  // namespace

class AmrParser::Hypotheses final : public Decoding {
 public:
  Hypotheses(const AmrParser& parser, const PackedIds& sources)
      : parser_(parser),
        inner_(parser.translator_->start(sources)),
        source_(parser.copier_->prepare(*inner_->source(), Packing(sources.offsets),
                                        parser.candidates_of(sources))),
        sentences_(sources.size()) {
    std::iota(sentences_.begin(), sentences_.end(), 0);
  }

  Tensor step(TokenSpan tokens) override {
    const Vocab& vocab = parser_.graphs_.vocab();
    Tokens known(tokens.begin(), tokens.end());
    std::ranges::replace_if(known, [&](Token id) { return id >= vocab.size(); }, vocab.unknown());
    const Tensor log_probs = inner_->step(known);
    return parser_.copier_->mix(source_, sentences_, *inner_->hidden(), log_probs)
        .clamp_min_(kLeastProbability)
        .log_();
  }

  void reorder(std::span<const int32_t> parents) override {
    inner_->reorder(parents);
    const std::vector<int32_t> before = std::exchange(sentences_, {});
    for (const int32_t parent : parents) sentences_.push_back(before.at(parent));
  }

 private:
  const AmrParser& parser_;
  std::unique_ptr<Decoding> inner_;
  Copier::Source source_;
  std::vector<int32_t> sentences_;
};

AmrParser::AmrParser(const Args& args, Context& context)
    : translator_(context.build(args.translator)),
      translator_model_(context.build(Child<Model>(args.translator.blueprint()))),
      sentences_(
          reader_as<AmrSentenceReader>(args.src_reader, translator_model_->src_reader(), context)),
      graphs_(reader_as<AmrReader>(args.trg_reader, translator_model_->trg_reader(), context)),
      inference_(context.build(args.inference)) {
  const c10::NoGradGuard no_grad;
  Pass pass = Pass::evaluation();
  Batch trial;
  trial.add(Tokens(2, kEndToken), Tokens{kEndToken}, 0);
  const EncoderDecoder::Trace trace = translator_->trace(trial, pass);
  if (trace.source.size(0) != 2 || trace.log_probs.size(1) != graphs_.vocab_size() ||
      translator_->start(trial.src)->source() == nullptr) {
    throw InputError(
        "{}.translator must keep a state for each word, show its states, and score just its "
        "reader's tokens",
        context.path());
  }
  copier_.emplace(Scope(parameters(), "copy"), CopyRules(graphs_.args().files.train_files, context),
                  graphs_.vocab(), trace.source.size(1), trace.hidden.size(1), args.pointer_dim);
  parameters().allocate(context.random());
}

std::vector<std::string> AmrParser::words_of(const PackedIds& sources, size_t i) const {
  std::vector<std::string> words = sentences_.words_of(sources.records.at(i));
  words.resize(sources[i].size() - 1);  // The source may have been cropped.
  return words;
}

Copier::Candidates AmrParser::candidates_of(const PackedIds& sources) const {
  std::vector<std::vector<std::string>> sentences;
  for (size_t i = 0; i < sources.size(); ++i) sentences.push_back(words_of(sources, i));
  return copier_->candidates_of(sentences);
}

Tensor AmrParser::target_log_probs(const Batch& batch, const EncoderDecoder::Trace& trace,
                                   Pass& pass) const {
  const Copier::Candidates candidates = candidates_of(batch.src);
  std::vector<int32_t> sentences;
  std::vector<std::string> tokens;
  Tokens targets = batch.trg.ids;
  for (int32_t i = 0; i < std::ssize(batch); ++i) {
    const std::vector<std::string>& extra = candidates.extra_tokens[i];
    for (std::string& token : graphs_.tokens_of(batch.trg.records.at(i))) {
      Token& target = targets[tokens.size()];
      const auto copy = graphs_.is_unknown(target) ? std::ranges::find(extra, token) : extra.end();
      if (copy != extra.end())
        target = graphs_.vocab_size() + static_cast<Token>(copy - extra.begin());
      tokens.push_back(std::move(token));
    }
    tokens.emplace_back("</s>");
    sentences.resize(tokens.size(), i);
  }
  const Tensor probabilities =
      copier_->mix(copier_->prepare(trace.source, Packing(batch.src.offsets), candidates),
                   sentences, trace.hidden, trace.log_probs);
  count_right_answers(probabilities, targets, tokens, pass.tallies());
  return probabilities.gather(1, ops::index_tensor(targets, probabilities).unsqueeze(1))
      .squeeze(1)
      .add(kLeastProbability)
      .log();
}

// Label smoothing applies to the decoder's own distribution, not to the copy distribution.
Tensor AmrParser::negative_log_likelihood(const Batch& batch, Pass& pass) const {
  return translator_->traced_loss(batch, pass, [&](const EncoderDecoder::Trace& trace) {
    const Tensor loss = target_log_probs(batch, trace, pass).sum().mul(trace.label_smoothing - 1);
    return trace.label_smoothing > 0
               ? loss.sub(trace.log_probs.mean(1).sum(), trace.label_smoothing)
               : loss;
  });
}

Tensor AmrParser::log_probabilities(const Batch& batch, Pass& pass) const {
  return ops::sum_by_sentence(target_log_probs(batch, translator_->trace(batch, pass), pass),
                              Packing(batch.trg.offsets));
}

std::unique_ptr<Decoding> AmrParser::Copying::start(const PackedIds& sources) const {
  return std::make_unique<Hypotheses>(parser, sources);
}

std::vector<std::string> AmrParser::Copying::extra_tokens(const PackedIds& sources,
                                                          size_t i) const {
  return parser.copier_->candidates_of(std::array{parser.words_of(sources, i)}).extra_tokens[0];
}

void register_amr(Registry& registry) {
  registry.add<AmrReader>();
  registry.add<AmrSentenceReader>();
  registry.add<AmrConstraint>();
  registry.add<AmrParser>();
  registry.add<AmrInference>();
}

bool AmrParser::grow(const Growth& growth) const {
  constexpr int64_t kWaysPerEdit = 2;
  return growth.name().starts_with("copy.ways.")
             ? growth.is_explained_by(growth.new_rows() / kWaysPerEdit) && growth.append_rows()
             : Weighted::grow(growth);
}

}  // namespace xtrain
