#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "xtrain/preproc/file_pairs.h"
#include "xtrain/preproc/file_steps.h"
#include "xtrain/preproc/preproc.h"

namespace xtrain {

struct CountedWord {
  std::string word;
  int64_t count = 0;
};

class VocabFilterer : public Component {
 public:
  static constexpr std::string_view kind = "vocabulary filter";
  static constexpr std::string_view key = "filters";

  virtual void filter(std::vector<CountedWord>& words) const = 0;
};

class VocabFiltererFreq final : public VocabFilterer {
 public:
  struct Args {
    int min_freq = 0;
  };

  static constexpr auto spec = component<VocabFilterer>(
      "VocabFiltererFreq", "Keeps the words that occur often enough.",
      arg("min_freq", &Args::min_freq, "The lowest count that is kept.").required().at_least(0));

  explicit VocabFiltererFreq(const Args& args) : min_freq_(args.min_freq) {}

  void filter(std::vector<CountedWord>& words) const override;

 private:
  int min_freq_;
};

class VocabFiltererRank final : public VocabFilterer {
 public:
  struct Args {
    int max_rank = 0;
  };

  static constexpr auto spec = component<VocabFilterer>(
      "VocabFiltererRank",
      "Keeps the most frequent words, in order of falling count if any are cut.",
      arg("max_rank", &Args::max_rank, "How many are kept.").required().at_least(1));

  explicit VocabFiltererRank(const Args& args) : max_rank_(args.max_rank) {}

  void filter(std::vector<CountedWord>& words) const override;

 private:
  size_t max_rank_;
};

class PreprocVocab final : public PreprocTask {
 public:
  struct Args {
    FilePairs files{};
    std::vector<FileSpec<VocabFilterer>> specs{};

    void check(Problems& problems) const { check_specs(specs, files.in_files.size(), problems); }
  };

  static constexpr auto spec = component<PreprocTask>(
      "PreprocVocab",
      "Lists the words of each file for `!Vocab`, in the order of first appearance.",
      include(&Args::files, kFilePairRows),
      arg("specs", &Args::specs,
          "Entries of `filenum` and `filters`, which are applied in order. One has `filenum: all`; "
          "one with a file's number, from 0, replaces it for that file.")
          .required());

  PreprocVocab(const Args& args, Context& context)
      : files_(args.files), filters_(build_steps(args.specs, files_.in_files.size(), context)) {}

  void run(bool overwrite) const override;

 private:
  FilePairs files_;
  FileSteps<VocabFilterer> filters_;
};

}  // namespace xtrain
