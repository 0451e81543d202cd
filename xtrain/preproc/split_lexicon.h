#pragma once

#include "xtrain/preproc/preproc.h"

namespace xtrain {

class SplitLexicon final : public PreprocTask {
 public:
  struct Args {
    InputFile lexicon_file{};
    OutputFile folder{};
    int dev_words = 1000;
    int test_words = 4000;
  };

  static constexpr auto spec = component<PreprocTask>(
      "SplitLexicon",
      "Splits a pronunciation dictionary by word into train, dev and test files, each a `.words` "
      "and a `.phones`. A word's pronunciations stay together.",
      arg("lexicon_file", &Args::lexicon_file,
          "Lines of `word PH ON EMES`, as in CMUdict: `word(2)` is a variant, and `;;;` or ` #` "
          "begins a comment.")
          .required(),
      arg("folder", &Args::folder, "Where the six files go.").required(),
      arg("dev_words", &Args::dev_words, "Words held out for development.").at_least(0),
      arg("test_words", &Args::test_words, "Words held out for testing.").at_least(0));

  explicit SplitLexicon(Args args) : args_(std::move(args)) {}

  void run(bool overwrite) const override;
  std::vector<Path> files_of(const Path& output) const override;

 private:
  Args args_;
};

}  // namespace xtrain
