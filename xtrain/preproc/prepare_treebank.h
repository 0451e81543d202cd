#pragma once

#include "xtrain/preproc/preproc.h"
#include "xtrain/text/records.h"

namespace xtrain {

class PrepareTreebank final : public PreprocTask {
 public:
  struct Args {
    std::vector<InputFile> train{};
    std::vector<InputFile> related{};
    OutputFile folder{};
    int dev_size = 0;
    bool trees = false;
  };

  static constexpr auto spec = component<PreprocTask>(
      "PrepareTreebank",
      "Joins files of annotated sentences, splits off a dev set, and names related treebanks for a "
      "`!TreebankEmbedder`. It holds them in memory.",
      arg("train", &Args::train, "The files of the main treebank.").required(),
      arg("related", &Args::related,
          "Those of other treebanks. Each is named after its file, up to a dot or `-ud-`, in a "
          "comment `# treebank = NAME` on its sentences."),
      arg("folder", &Args::folder, "Gets `train`, and any `dev` and `related`.").required(),
      arg("dev_size", &Args::dev_size,
          "Sentences to split off, in short runs from all over `train`.")
          .at_least(0),
      arg("trees", &Args::trees, "The files hold trees in brackets, which take no comments."));

  // Each is a list of records.
  struct Splits {
    std::vector<std::string> train;
    std::vector<std::string> dev;
    std::vector<std::string> related;
  };

  explicit PrepareTreebank(Args args) : args_(std::move(args)) {}

  // `check` sees each record as it is read, and its errors are given the file and line.
  Splits splits(const std::function<void(const std::string&)>& check = {}) const;
  void run(bool overwrite) const override;
  std::vector<Path> files_of(const Path& output) const override;

 private:
  Args args_;
};

}  // namespace xtrain
