#pragma once

#include "xtrain/preproc/preproc.h"

namespace xtrain {

class JoinFiles final : public PreprocTask {
 public:
  struct Args {
    InputFolder folder{};
    std::string ending{};
    OutputFile out_file{};
    bool blank_line_between = false;
  };
  static constexpr auto spec = component<PreprocTask>(
      "JoinFiles", "Makes one file of a folder's files, in the order of their names.",
      arg("folder", &Args::folder, "Where they are.").required(),
      arg("ending", &Args::ending, "Only those whose names end in this, or in this and `.gz`."),
      arg("out_file", &Args::out_file, "The result.").required(),
      arg("blank_line_between", &Args::blank_line_between,
          "For files of blocks, such as PENMAN or CoNLL-U."));

  explicit JoinFiles(Args args) : args_(std::move(args)) {}

  void run(bool overwrite) const override;

 private:
  Args args_;
};

}  // namespace xtrain
