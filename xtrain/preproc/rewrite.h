#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "xtrain/preproc/file_pairs.h"
#include "xtrain/preproc/file_steps.h"
#include "xtrain/preproc/preproc.h"

namespace xtrain {

// Turns a line into another.
class LineRewriter : public Component {
 public:
  // Makes or loads what rewrite() needs. It may be called again.
  virtual void prepare() {}
  virtual std::string rewrite(std::string_view line) const = 0;
};

class LineTokenizer : public LineRewriter {
 public:
  static constexpr std::string_view kind = "tokenizer";
  static constexpr std::string_view key = "tokenizers";
};

class Normalizer : public LineRewriter {
 public:
  static constexpr std::string_view kind = "normalizer";
  static constexpr std::string_view key = "normalizers";
};

// Passes each line of each file through that file's steps.
template <class Step>
class RewritingTask : public PreprocTask {
 public:
  struct Args {
    FilePairs files{};
    std::vector<FileSpec<Step>> specs{};

    void check(Problems& problems) const { check_specs(specs, files.in_files.size(), problems); }
  };

  RewritingTask(const Args& args, Context& context)
      : files_(args.files), steps_(build_steps(args.specs, files_.in_files.size(), context)) {}

  void run(bool overwrite) const final;

 private:
  FilePairs files_;
  FileSteps<Step> steps_;
};

class PreprocTokenize final : public RewritingTask<LineTokenizer> {
 public:
  static constexpr auto spec = component<PreprocTask>(
      "PreprocTokenize", "Splits the lines of files into tokens.",
      include(&Args::files, kFilePairRows),
      arg("specs", &Args::specs,
          "Entries of `filenum` and `tokenizers`, which are applied in order. One has `filenum: "
          "all`; one with a file's number, from 0, replaces it for that file.")
          .required());

  using RewritingTask::RewritingTask;
};

class PreprocNormalize final : public RewritingTask<Normalizer> {
 public:
  static constexpr auto spec = component<PreprocTask>(
      "PreprocNormalize", "Normalizes the lines of files.", include(&Args::files, kFilePairRows),
      arg("specs", &Args::specs,
          "Entries of `filenum` and `normalizers`, which are applied in order. One has `filenum: "
          "all`; one with a file's number, from 0, replaces it for that file.")
          .required());

  using RewritingTask::RewritingTask;
};

}  // namespace xtrain
