#include "xtrain/train/batch_feed.h"

#include <algorithm>

#include "xtrain/base/log.h"
#include "xtrain/base/profile.h"
#include "xtrain/data/epoch.h"
#include "xtrain/store/state_store.h"
#include "xtrain/train/reload_command.h"

namespace xtrain {

void FeedArgs::check(Problems& problems) const {
  if (corpora.empty() && src_file.empty()) {
    problems.error("src_file", std::string(kFilesNeeded));
  } else if (!corpora.empty() && (!src_file.empty() || trg_file)) {
    problems.error("corpora",
                   "'corpora' replaces 'src_file' and 'trg_file'; give one or the other");
  }
  const auto weighted = std::ranges::count_if(corpora, [](const Child<Corpus>& corpus) {
    const Corpus::Args* own = corpus.args_if<Corpus>();
    return own != nullptr && own->weight;
  });
  if (weighted > 0 && weighted < std::ssize(corpora)) {
    problems.error("corpora", "give a weight to every corpus, or to none");
  }
  if (reload_wait && !reload_command) {
    problems.warn("reload_wait", "reload_wait has no effect without reload_command");
  }
}

BatchFeed::BatchFeed(const FeedArgs& args, const InferenceModel& model, Context& context)
    : options_(std::make_unique<TrainingDataOptions>(
          TrainingDataOptions{.src_reader = &model.src_reader(),
                              .trg_reader = &model.trg_reader(),
                              .limits = model.narrowed({args.max_src_len, args.max_trg_len}),
                              .max_sentences = args.max_num_train_sents,
                              .sample_size = args.sample_train_sents,
                              .aligned = model.needs_aligned_targets()})),
      batcher_(context.build(args.batcher)),
      random_(context.random().fork("epochs")) {
  for (const auto& corpus : context.build(args.corpora))
    options_->corpora.push_back(corpus->args());
  if (args.corpora.empty())
    options_->corpora.push_back({args.src_file, args.trg_file.value_or(InputFile())});
  for (Corpus::Args& corpus : options_->corpora) {
    if (corpus.trg_file.path.empty()) corpus.trg_file = corpus.src_file.at(0);
  }
  if (args.reload_command)
    reload_ = std::make_unique<ReloadCommand>(*args.reload_command, args.reload_wait);
}

BatchFeed::~BatchFeed() = default;

void BatchFeed::open(const Path& cache_folder, const std::function<void()>& read_others) {
  const InPhase phase(Phase::data);
  options_->cache_folder = cache_folder;
  const bool resuming = !keys_.empty();
  if (reload_ && !resuming) reload_->run_first();
  read_others();
  // A reload command has rewritten the files since the save, so such a run resumes from its cached
  // copy.
  if (!reload_ || !resuming) {
    std::vector<std::string> current = TrainingData::current_keys(*options_);
    if (resuming) check_data_is_unchanged(current);
    keys_ = std::move(current);
  }
  data_ = std::make_shared<TrainingData>(*options_, keys_);
  plan_epoch(std::max<int64_t>(1, position_.epoch));
  if (reload_) reload_->relaunch();
}

void BatchFeed::check_data_is_unchanged(const std::vector<std::string>& current) const {
  const size_t side = std::ranges::mismatch(current, keys_).in1 - current.begin();
  if (side == current.size()) return;

  throw InputError(
      "{} has changed since this run started. Put it back, or start again with --overwrite",
      TrainingData::sources_of(*options_)[side].file.string());
}

void BatchFeed::close() {
  if (reload_) reload_->finish();
}

void BatchFeed::plan_epoch(int64_t number) {
  epoch_.reset();  // Free the old plan first: it is large for a large corpus.
  epoch_ = std::make_unique<Epoch>(data_, *batcher_, random_.fork(number));
}

void BatchFeed::begin_epoch() {
  const InPhase phase(Phase::data);
  if (reload_ && position_.epoch > 0) {
    const ReloadCommand::Files files = reload_->collect();
    if (files == ReloadCommand::Files::fresh) {
      keys_ = TrainingData::current_keys(*options_);
      data_ = std::make_shared<TrainingData>(*options_, keys_);
    }
    if (files == ReloadCommand::Files::being_written) {
      log::info("reload_command has not ended yet; this epoch keeps the old data");
    } else {
      reload_->launch(position_.epoch);
    }
  }
  if (position_.epoch > 0) plan_epoch(position_.epoch + 1);
  position_ = {
      .epoch = position_.epoch + 1, .in_epoch = true, .all_sentences = position_.all_sentences};
}

Batch BatchFeed::count(Batch batch) {
  ++position_.batches;
  position_.sentences += std::ssize(batch);
  position_.all_sentences += std::ssize(batch);
  return batch;
}

Batch BatchFeed::next() {
  const InPhase phase(Phase::data);
  return count(epoch_->batch(position_.batches));
}

Batch BatchFeed::next_of_any_epoch() {
  end_epoch_if_done();
  if (!position_.in_epoch) begin_epoch();
  return next();
}

Batch BatchFeed::sample() {
  const InPhase phase(Phase::data);
  return count(epoch_->sample(*batcher_, random_.fork("sample").fork(position_.batches)));
}

void BatchFeed::vary(Batch& batch, const RecordAugmenter::Update& update) const {
  const InPhase phase(Phase::data);
  for (const auto& [reader, side] :
       {std::pair(options_->src_reader, &batch.src), std::pair(options_->trg_reader, &batch.trg)}) {
    const RecordAugmenter* augmenter = reader->parts().record_augmenter.get();
    if (augmenter == nullptr || !augmenter->applies_to(update)) continue;
    const Random random = random_.fork("variant").fork(update.number);
    PackedIds varied;
    for (size_t i = 0; i < batch.size(); ++i) {
      varied.records.push_back(
          augmenter->vary(side->records.at(i), random.fork(batch.sentence_ids[i])));
      varied.add(reader->encode(varied.records.back()));
    }
    *side = std::move(varied);
  }
}

bool BatchFeed::end_epoch_if_done() {
  if (!position_.in_epoch || std::cmp_less(position_.batches, epoch_->batch_count())) return false;
  position_.in_epoch = false;
  return true;
}

void BatchFeed::exchange(const State& state) {
  state.field("epoch", position_.epoch);
  state.field("in_epoch", position_.in_epoch);
  state.field("batches", position_.batches);
  state.field("sentences", position_.sentences);
  state.field("all_sentences", position_.all_sentences);
  const std::vector<TextSource> sources = TrainingData::sources_of(*options_);
  keys_.resize(sources.size());
  for (size_t i = 0; i < keys_.size(); ++i) {
    state.field(fmt::format("corpus_{}{}", sources[i].slot, kFileFieldSuffix), keys_[i]);
  }
  if (reload_) reload_->exchange(state.within("reload"));
}

}  // namespace xtrain
