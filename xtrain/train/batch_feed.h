#pragma once

#include <memory>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "xtrain/base/state.h"
#include "xtrain/data/batcher.h"
#include "xtrain/data/corpus.h"
#include "xtrain/search/decoding.h"

namespace xtrain {

class Epoch;
class ReloadCommand;
class TrainingData;
struct TrainingDataOptions;

struct FeedArgs {
  std::vector<InputFile> src_file{};
  std::optional<InputFile> trg_file{};
  std::vector<Child<Corpus>> corpora{};
  Child<Batcher> batcher{"!SrcBatcher {batch_size: 32}"};
  std::optional<int> max_src_len{};
  std::optional<int> max_trg_len{};
  std::optional<int64_t> max_num_train_sents{};
  std::optional<int64_t> sample_train_sents{};
  std::optional<std::string> reload_command{};
  bool reload_wait = false;

  void check(Problems& problems) const;
};

constexpr std::string_view kFilesNeeded = "training needs 'src_file' and 'trg_file', or 'corpora'";

constexpr std::tuple kFeedRows{
    arg("src_file", &FeedArgs::src_file, kSourceFilesHelp),
    arg("trg_file", &FeedArgs::trg_file, kTargetFileHelp),
    arg("corpora", &FeedArgs::corpora,
        "Several corpora to mix, instead of `src_file` and `trg_file`."),
    arg("batcher", &FeedArgs::batcher, "Groups sentences into batches."),
    arg("max_src_len", &FeedArgs::max_src_len,
        "Skip pairs with a longer source, `</s>` included; 4096 by default.")
        .at_least(1),
    arg("max_trg_len", &FeedArgs::max_trg_len,
        "Skip pairs with a longer target, `</s>` included; 4096 by default.")
        .at_least(1),
    arg("max_num_train_sents", &FeedArgs::max_num_train_sents,
        "Use only the first so many pairs of a corpus that are not skipped.")
        .at_least(1),
    arg("sample_train_sents", &FeedArgs::sample_train_sents,
        "Draw this many pairs anew for each epoch, before any are skipped.")
        .at_least(1),
    arg("reload_command", &FeedArgs::reload_command,
        "A shell command that rewrites the training files during each epoch. It gets ` --epoch N`.")
        .command(),
    arg("reload_wait", &FeedArgs::reload_wait,
        "Wait for the command when an epoch starts, which makes the run repeatable.")};

// Supplies a task's training batches, epoch after epoch. Its position is saved with the run, so a
// resumed run continues with the next batch.
class BatchFeed final : public Stateful {
 public:
  struct Position {
    int64_t epoch = 0;  // The number of epochs begun.
    bool in_epoch = false;
    int64_t batches = 0;  // `batches` and `sentences` count within this epoch.
    int64_t sentences = 0;
    int64_t all_sentences = 0;

    int64_t epochs_done() const { return epoch - (in_epoch ? 1 : 0); }
  };

  BatchFeed(const FeedArgs& args, const InferenceModel& model, Context& context);
  ~BatchFeed() override;

  // Loads the training data. Call it after restoring. `read_others` is called at a moment when the
  // reload command, if any, has made its files and is not running.
  void open(const Path& cache_folder, const std::function<void()>& read_others);
  void close();
  bool reloads() const { return reload_ != nullptr; }

  void begin_epoch();
  Batch next();
  // Returns the next batch, and begins a new epoch if the current one is used up.
  Batch next_of_any_epoch();
  // Returns a randomly sampled batch, for a run without epochs.
  Batch sample();
  // Applies the readers' data augmentation to a batch of the given update.
  void vary(Batch& batch, const RecordAugmenter::Update& update) const;
  // Ends the epoch if it has no batch left, and returns whether it did.
  bool end_epoch_if_done();

  const Position& position() const { return position_; }
  // The current epoch, or the first one if none has begun.
  const Epoch& epoch() const { return *epoch_; }
  const TrainingData& data() const { return *data_; }

  void exchange(const State& state) override;

 private:
  void check_data_is_unchanged(const std::vector<std::string>& current) const;
  void plan_epoch(int64_t number);
  Batch count(Batch batch);

  std::unique_ptr<TrainingDataOptions> options_;
  std::shared_ptr<Batcher> batcher_;
  Random random_;
  std::unique_ptr<ReloadCommand> reload_;
  std::vector<std::string> keys_;  // The cache keys of the corpora in use.
  std::shared_ptr<const TrainingData> data_;
  std::unique_ptr<Epoch> epoch_;
  Position position_;
};

}  // namespace xtrain
