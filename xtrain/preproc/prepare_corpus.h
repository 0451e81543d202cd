#pragma once

#include "xtrain/preproc/parallel_corpus.h"
#include "xtrain/preproc/preproc.h"

namespace xtrain {

class PrepareCorpus final : public PreprocTask {
 public:
  struct Args {
    std::vector<InputFile> train{};
    std::vector<InputFile> dev{};
    std::vector<InputFile> test{};
    OutputFile folder{};
    CleaningRules cleaning{};
    double dev_size = 0;
    double test_size = 0;
    std::optional<int> folds{};
    std::optional<int> fold{};
    int64_t split_seed = 1;

    void check(Problems& problems) const;
  };

  static constexpr std::tuple kCleaningRows{
      arg("remove_duplicates", &CleaningRules::remove_duplicates,
          "Keep only the first of equal pairs."),
      arg("remove_copies", &CleaningRules::remove_copies, "Remove pairs whose sides are equal."),
      arg("max_length_ratio", &CleaningRules::max_length_ratio,
          "Remove pairs in which one side is this many times longer than the corpus's median ratio "
          "predicts, in characters and with 15 added to each side. Null keeps all.")
          .above(1),
      arg("remove_held_out", &CleaningRules::remove_held_out,
          "Remove pairs whose source is in `dev` or `test`.")};

  static constexpr auto spec = component<PreprocTask>(
      "PrepareCorpus",
      "Cleans a training corpus, says what went, and splits off dev and test sets. Pairs with the "
      "same source stay in one set. It holds the corpus in memory.",
      arg("train", &Args::train, "The sources and the targets: two files, or columns of a table.")
          .required(),
      arg("dev", &Args::dev,
          "The same for a dev set. Only its pairs with an empty side are removed."),
      arg("test", &Args::test, "The same for a test set."),
      arg("folder", &Args::folder,
          "Gets `train.src` and `train.trg`, and the same for any `dev` and `test`.")
          .required(),
      include(&Args::cleaning, kCleaningRows),
      arg("dev_size", &Args::dev_size, "Without `dev`: pairs to split off; below 1, their share.")
          .at_least(0)
          .at_most(1e9),
      arg("test_size", &Args::test_size, "The same without `test`.").at_least(0).at_most(1e9),
      arg("folds", &Args::folds, "For cross-validation: cut the corpus into so many parts.")
          .at_least(2),
      arg("fold", &Args::fold, "The part that is the test set, from 1. A `!Sweep` can set both.")
          .at_least(1),
      arg("split_seed", &Args::split_seed,
          "Decides the splits, so that runs with different seeds have the same data."));

  struct Splits {
    LinePairs train;
    LinePairs dev;
    LinePairs test;
    Removed removed;
  };

  explicit PrepareCorpus(Args args) : args_(std::move(args)) {}

  // Throws an InputError if a set would be empty.
  Splits splits() const;
  void run(bool overwrite) const override;
  std::vector<Path> files_of(const Path& output) const override;

 private:
  bool makes_dev() const { return !args_.dev.empty() || args_.dev_size > 0; }
  bool makes_test() const { return !args_.test.empty() || args_.test_size > 0 || args_.folds; }

  Args args_;
};

// Saves `<stem>.src` and `<stem>.trg`. Without `overwrite`, a file that is there stays.
void save_pairs(const Path& stem, std::span<const LinePair> pairs, bool overwrite);

}  // namespace xtrain
