#include "xtrain/pretrained/pretrained_seq2seq.h"

#include <ATen/ops/tensor.h>

#include <cmath>

#include "xtrain/amr/amr_inference.h"
#include "xtrain/base/strings.h"
#include "xtrain/nn/device.h"
#include "xtrain/nn/growth.h"
#include "xtrain/pretrained/added_tokens.h"
#include "xtrain/pretrained/graph_reader.h"
#include "xtrain/pretrained/hub/tokenizer_scheme.h"
#include "xtrain/pretrained/pretrained_encoder.h"
#include "xtrain/pretrained/pretrained_tagger.h"
#include "xtrain/pretrained/published_search.h"
#include "xtrain/pretrained/translator_publication.h"

namespace xtrain {
namespace {

std::unique_ptr<PretrainedTextReader> pretrained_reader(const PretrainedSource& source,
                                                        hub::Side side, const std::string& prefix,
                                                        const std::shared_ptr<Reader>& records,
                                                        const Extension& extension) {
  if (const auto graphs = as_amr_reader(records)) {
    if (!extension.has_graph_tokens()) {
      throw InputError(
          "a model that was saved without an !AmrReader has no tokens for graphs; start from {} "
          "itself",
          source.name());
    }
    return std::make_unique<PretrainedGraphReader>(source, side, prefix, graphs, extension);
  }
  return std::make_unique<PretrainedTextReader>(source, side, prefix, records, extension);
}

}  // namespace

void PretrainedSeq2Seq::Args::check(Problems& problems) const {
  int graph_readers = 0;
  for (const auto& [name, reader] :
       {std::pair{"src_reader", &src_reader}, {"trg_reader", &trg_reader}}) {
    if (reader->args_if<AmrReader>() != nullptr) {
      ++graph_readers;
    } else if (const auto* sentences = reader->args_if<AmrSentenceReader>()) {
      if (sentences->files.min_count != AmrFiles{}.min_count)
        problems.warn(name, "min_count has no effect: the model's tokenizer spells the sentences");
    } else if (*reader) {
      problems.error(
          name,
          fmt::format("a pretrained model reads text with its own tokenizer; remove {}", name));
    }
  }
  if (inference.has(kWritesGraphs) && trg_reader.args_if<AmrReader>() == nullptr)
    problems.error("inference",
                   fmt::format("!{} needs `trg_reader: !AmrReader {{}}`", inference.tag()));
  if (graph_readers > 1) problems.error("trg_reader", "only one side can be an !AmrReader");
  if (graph_readers > 0 && tuning.freeze_embeddings) {
    problems.error("freeze_embeddings",
                   "a graph's brackets and roles are new tokens, whose embeddings must learn");
  }
  if (freeze_encoder && tuning.frozen_layers > 0)
    problems.error("frozen_layers", "freeze_encoder already freezes all layers");
}

PretrainedSeq2Seq::PretrainedSeq2Seq(const Args& args, Context& context)
    : Backbone(args.source, PretrainedSource::Kind::seq2seq, context, args.prefix),
      args_(args),
      extension_(kept_extension(source(),
                                {context.build(args.src_reader), context.build(args.trg_reader)},
                                new_language_codes(args.languages, source()), context)),
      src_reader_(pretrained_reader(source(), hub::Side::source, args.prefix,
                                    context.build(args.src_reader), extension_)),
      trg_reader_(pretrained_reader(source(), hub::Side::target, "", context.build(args.trg_reader),
                                    extension_)),
      inference_(context.build(args.inference)) {
  const Renumbering& numbers = trg_reader_->numbers();
  decoder_lead_.push_back(numbers.own(architecture().decoder_start));
  // Revision 1 knows no generation settings, and gives the last position to all tokens past it.
  if (context.revision(2) >= 2) {
    follow_generation_config(context);
    if (architecture().positions > 0) positions_ = architecture().positions;
  } else if (const auto opening = trg_reader_->tokenizer().opening()) {
    decoder_lead_.push_back(numbers.own(*opening));
  }
  assemble({.tuning = args.tuning,
            .freeze_encoder = args.freeze_encoder,
            .added_tokens = extension_.added.size(),
            .learns_embeddings = extension_.has_graph_tokens()},
           context, [&](const WeightFiles& /*files*/) { adapt_tables(context.random()); });
  core_ = std::make_unique<TransformerCore>(
      layers(), TransformerCore::Options{.target_vocab_size = trg_reader_->vocab_size(),
                                         .label_smoothing = args.label_smoothing,
                                         .r_drop = args.r_drop,
                                         .decoder_lead = decoder_lead_,
                                         .positions = positions_,
                                         .name = source().name()});
}

void PretrainedSeq2Seq::follow_generation_config(Context& context) {
  GenerationConfig config = source().keep_generation_config(context);
  languages_ = choose_languages(args_.languages, trg_reader_->tokenizer().languages(), source(),
                                config.forced_first);
  const std::optional<Token> opening = trg_reader_->tokenizer().opening();
  // The settings are for text, and the constraint on a graph allows it no opening token.
  const bool writes_graphs = args_.trg_reader.args_if<AmrReader>() != nullptr;
  if (writes_graphs) config.forced_first = opening;
  if (languages_) {
    src_reader_->set_language(languages_->source.id);
    config.forced_first = languages_->target.id;
  }
  if (config.forced_first) {
    decoder_lead_.push_back(trg_reader_->numbers().own(*config.forced_first));
  } else if (opening) {
    trg_reader_->open_targets();
  }
  const bool follows = args_.generation_config && !writes_graphs;
  generation_ = follows ? config : GenerationConfig{.forced_first = config.forced_first};
  // A byte is about a quarter of a subword.
  if (source().scheme().spells_bytes() && !generation_.max_len)
    generation_.max_len = 4 * kUsualMaxLen;
  search_ = published_search(generation_, source().name());
  if (config.forced_first) search_.forced_first = decoder_lead_.back();
}

void PretrainedSeq2Seq::adapt_tables(Random random) const {
  const Token published = architecture().vocab_size;
  Tokens moved;
  for (Token id = 0; id < published; ++id) {
    if (trg_reader_->numbers().published(id) != id) moved.push_back(id);
  }
  for (const Tensor& table :
       {words(), architecture().ties_output ? Tensor() : output_weight(), output_bias()}) {
    if (!table.defined()) continue;
    const Tensor rows = ops::gather_rows(table, moved);
    for (int64_t i = 0; const Token id : moved)
      table[trg_reader_->numbers().own(id)].copy_(rows[i++]);
    start_added_rows(table, random);
  }
}

// Initialises each added token's row to the mean of similar published tokens. Many characters
// resemble only the unknown token, so noise tells them apart, even in a table that is frozen.
void PretrainedSeq2Seq::start_added_rows(const Tensor& table, Random random) const {
  constexpr double kShareOfSpread = 0.5;
  if (extension_.added.size() == 0) return;
  const Tensor spread =
      table.narrow(0, 0, extension_.first_added).std(at::IntArrayRef{0}).mul(kShareOfSpread);
  const Reader& with_graphs =
      GraphReader::of(*src_reader_) != nullptr ? *src_reader_ : *trg_reader_;
  const auto* graphs = dynamic_cast<const PretrainedGraphReader*>(&with_graphs);
  for (Token id = extension_.first_added; id < table.size(0); ++id) {
    if (const std::optional<Token> related = related_language(id)) {
      table[id].copy_(table[*related]);
      continue;
    }
    const std::optional<std::string_view> character = extension_.character(id);
    const Tokens like =
        character ? trg_reader_->tokens_like_character(*character) : graphs->tokens_like(id);
    if (!like.empty()) table[id].copy_(ops::gather_rows(table, like).mean(0));
    if (!character || table.dim() == 1) continue;
    std::vector<float> noise(table.size(1));
    for (float& value : noise) value = static_cast<float>(random.normal());
    table[id].add_(at::tensor(noise).to(table.device()).mul(spread));
  }
}

std::optional<Token> PretrainedSeq2Seq::related_language(Token added) const {
  const auto& related = args_.languages.new_languages;
  const auto found = related.find(std::string(extension_.language(added).value_or("")));
  if (found == related.end()) return std::nullopt;
  return trg_reader_->numbers().own(trg_reader_->tokenizer().languages().at(found->second));
}

bool PretrainedSeq2Seq::grow(const Growth& growth) const {
  if (!Weighted::grow(growth)) return false;
  for (int64_t id = growth.stored_rows(); id < growth.stored_rows() + growth.new_rows(); ++id) {
    if (const auto related = related_language(static_cast<Token>(id)))
      growth.copy_row(*related, id);
  }
  return true;
}

Publication PretrainedSeq2Seq::publication() {
  if (extension_.has_graph_tokens())
    throw InputError("a model of graphs cannot be exported: only xtrain reads and writes them");
  Publication all = Backbone::publication();
  const std::map<Token, Token> new_ids =
      publish_vocabulary(all, extension_, trg_reader_->numbers(), source().scheme());
  GenerationConfig search = as_searched(generation_, args_.inference);
  if (std::cmp_greater(search.max_len.value_or(0), positions_))
    search.max_len = static_cast<int>(positions_);
  if (decoder_lead_.size() > 1)
    search.forced_first = new_ids.at(trg_reader_->numbers().published(decoder_lead_[1]));
  if (languages_) publish_languages(all, *languages_, source().scheme());
  publish_search(all, search);
  if (!args_.prefix.empty())
    all.remarks.push_back(
        fmt::format("Put '{}' and a space before each source", trim(args_.prefix)));
  return all;
}

void register_pretrained(Registry& registry) {
  registry.add<PretrainedEncoder>();
  registry.add<PretrainedTagger>();
  registry.add<PretrainedSeq2Seq>();
}

}  // namespace xtrain
