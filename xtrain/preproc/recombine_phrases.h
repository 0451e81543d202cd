#pragma once

#include "xtrain/preproc/preproc.h"

namespace xtrain {

class RecombinePhrases final : public PreprocTask {
 public:
  struct Args {
    InputFile src_file{};
    InputFile trg_file{};
    OutputFile folder{};
    int pairs = 100'000;
  };

  static constexpr auto spec = component<PreprocTask>(
      "RecombinePhrases",
      "Makes up training pairs by stringing together phrases that word alignment finds in a small "
      "corpus, and names that it invents. They cannot be learnt by heart, so a translator learns "
      "to "
      "read its source.",
      arg("src_file", &Args::src_file, "The corpus's sources.").required(),
      arg("trg_file", &Args::trg_file, "Its targets.").required(),
      arg("folder", &Args::folder, "Gets `phrases.src` and `phrases.trg`.").required(),
      arg("pairs", &Args::pairs, "How many to make.").at_least(1).at_most(10'000'000));

  explicit RecombinePhrases(Args args) : args_(std::move(args)) {}

  void run(bool overwrite) const override;
  std::vector<Path> files_of(const Path& output) const override {
    return {output / "phrases.src", output / "phrases.trg"};
  }

 private:
  Args args_;
};

}  // namespace xtrain
