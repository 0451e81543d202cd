#include "xtrain/transducer/edit_transducer.h"

#include <ATen/ops/stack.h>

#include "xtrain/config/registry.h"
#include "xtrain/models/training_pairs.h"
#include "xtrain/nn/op_support.h"
#include "xtrain/nn/side_by_side.h"
#include "xtrain/search/trail.h"
#include "xtrain/transducer/edit_decoding.h"
#include "xtrain/transducer/register.h"

namespace xtrain {

void EditTransducer::Args::check(Problems& problems) const {
  if (dim % 8 != 0) problems.error("dim", fmt::format("dim must be a multiple of 8, got {}", dim));
  for (const auto& [name, reader] :
       {std::pair("src_reader", &src_reader), std::pair("trg_reader", &trg_reader)}) {
    if (*reader && reader->args_if<SymbolReader>() == nullptr)
      problems.error(name, fmt::format("{} must be a !SymbolReader", name));
  }
}

EditTransducer::EditTransducer(const Args& args, Context& context)
    : args_(args),
      source_(std::static_pointer_cast<SymbolReader>(context.build(args.src_reader))),
      target_(std::static_pointer_cast<SymbolReader>(context.build(args.trg_reader))),
      inference_(context.build(args.inference)),
      aligner_(context.keep_with_model(
                   ".edits.txt", [&] { return learn_edits(context); },
                   [&](const std::string& /*stored*/) { return learn_edits(context); }),
               copying()) {
  const Initializers init(args.init, context);
  const EditNetwork::Options options{
      source_->learnt_size(), target_->learnt_size(), args.dim,          args.encoder_layers,
      args.dropout,           args.label_smoothing,   source_ == target_};
  for (int i = 0; i < args.members; ++i)
    members_.emplace_back(Scope(parameters(), std::to_string(i)), options, init);
  parameters().allocate(context.random());
}

EditAligner::Copying EditTransducer::copying() const {
  return source_ == target_ ? EditAligner::Copying::on : EditAligner::Copying::off;
}

Tokens EditTransducer::symbols_of(TokenSpan ids, const SymbolReader& reader) const {
  Tokens symbols;
  std::ranges::copy_if(ids, std::back_inserter(symbols),
                       [&](Token id) { return id != kEndToken && !reader.is_feature(id); });
  return symbols;
}

std::string EditTransducer::learn_edits(const Context& context) const {
  std::vector<SymbolPair> pairs;
  constexpr size_t kMostPairs = 200'000;
  const auto [sources, targets] = training_pairs(context, kMostPairs);
  for (size_t i = 0; i < sources.size(); ++i) {
    pairs.push_back({symbols_of(source_->encode(sources[i]), *source_),
                     symbols_of(target_->encode(targets[i]), *target_)});
  }
  return EditAligner::learn(pairs, copying()).text();
}

EditSources EditTransducer::sources_of(const PackedIds& sources) const {
  EditSources own;
  for (size_t i = 0; i < sources.size(); ++i) {
    Tokens symbols;
    Tokens features;
    for (const Token id : sources[i]) {
      if (id == kEndToken || source_->is_feature(id)) features.push_back(id);
      if (!source_->is_feature(id))
        symbols.push_back(id < source_->learnt_size() ? id : SymbolReader::kUnknown);
    }
    own.symbols.add(symbols);
    own.features.add(features);
  }
  return own;
}

EditNetwork::Scripts EditTransducer::scripts_of(const Batch& batch) const {
  EditNetwork::Scripts scripts;
  int32_t place = 0;
  for (size_t i = 0; i < batch.size(); ++i, ++place) {
    SymbolPair pair{symbols_of(batch.src[i], *source_), symbols_of(batch.trg[i], *target_)};
    // A held-out target may have symbols that no action writes. They are left out.
    std::erase(pair.target, SymbolReader::kUnknown);
    Token before = kStop;
    int32_t skipped = 0;
    for (const Token action : aligner_.align(pair)) {
      if (action >= target_->learnt_size()) continue;
      if (skipped == 0) {
        scripts.steps.actions.push_back(before);
        scripts.steps.places.push_back(place);
      }
      scripts.choices.add(static_cast<int32_t>(scripts.steps.actions.size()) - 1, place, skipped);
      scripts.chosen.push_back(before = action);
      skipped = action == kSkip ? skipped + 1 : 0;
      if (action == kSkip || action == kCopy) ++place;
    }
    scripts.step_offsets.push_back(std::ssize(scripts.steps.actions));
    scripts.choice_offsets.push_back(std::ssize(scripts.chosen));
  }
  return scripts;
}

EditSources EditTransducer::with_varied_stems(EditSources sources,
                                              const EditNetwork::Scripts& scripts,
                                              std::span<const uint64_t> ids, Random random) const {
  constexpr int kKeptBeforeAnEdit = 3;
  const auto frequent_symbol = [&](Random& own) {
    // The ids are in the order of frequency.
    const auto draw = [&] { return static_cast<Token>(own.below(source_->learnt_size())); };
    const Token first = draw();
    return std::min(first, draw());
  };
  for (size_t word = 0; word < ids.size(); ++word) {
    Random own = random.fork(ids[word]);
    int copies = 0;  // From this one up to the next edit.
    for (int64_t i = scripts.choice_offsets[word + 1]; i-- > scripts.choice_offsets[word];) {
      copies = scripts.chosen[i] == kCopy ? copies + 1 : 0;
      Token& symbol = sources.symbols.ids[scripts.choices.places[i]];
      if (copies > 0 && own.uniform() < args_.symbol_dropout) symbol = SymbolReader::kUnknown;
      if (copies <= kKeptBeforeAnEdit || own.uniform() >= args_.hallucination) continue;
      if (const Token other = frequent_symbol(own);
          other > kEndToken && !source_->is_feature(other))
        symbol = other;
    }
  }
  return sources;
}

Tensor EditTransducer::negative_log_likelihood(const Batch& batch, Pass& pass) const {
  const EditSources sources = sources_of(batch.src);
  const EditNetwork::Scripts scripts = scripts_of(batch);
  const Random random = pass.draw();
  const auto loss_of = [&](int64_t member) {
    if (!pass.is_training()) {
      Pass own = Pass::evaluation();
      return members_[member].loss(sources, scripts, batch.sentence_ids, own);
    }
    Pass own = Pass::training(random.fork(member));
    return members_[member].loss(
        with_varied_stems(sources, scripts, batch.sentence_ids, own.draw()), scripts,
        batch.sentence_ids, own);
  };
  return ops::sum_side_by_side(std::ssize(members_), loss_of).div(std::ssize(members_));
}

Tensor EditTransducer::log_probabilities(const Batch& batch, Pass& pass) const {
  // Decoding passes on no gradient, so training takes the aligner's script for all scripts.
  if (pass.is_training()) {
    const EditSources sources = sources_of(batch.src);
    const EditNetwork::Scripts scripts = scripts_of(batch);
    std::vector<Tensor> each;
    for (const EditNetwork& member : members_)
      each.push_back(member.log_probabilities(sources, scripts, batch.sentence_ids, pass));
    return at::stack(each).mean(0);
  }
  return retraced_log_probabilities(*this, batch);
}

std::unique_ptr<Decoding> EditTransducer::start(const PackedIds& sources) const {
  EditDecoding::Alphabet alphabet;
  for (const Token id : sources.ids) {
    if (source_ == target_ && !source_->is_feature(id)) alphabet.copies.push_back(id);
  }
  for (Token id = 0; id < target_->vocab_size(); ++id)
    alphabet.is_writable.push_back(!target_->is_feature(id));
  return std::make_unique<EditDecoding>(members_, sources_of(sources), std::move(alphabet));
}

void register_transducer(Registry& registry) {
  registry.add<SymbolReader>();
  registry.add<EditTransducer>();
}

}  // namespace xtrain
