#pragma once

#include <cstddef>
#include <tuple>
#include <vector>

#include "xtrain/config/component.h"

namespace xtrain {

// The files of a task that makes one output of each input.
struct FilePairs {
  std::vector<InputFile> in_files{};
  std::vector<OutputFile> out_files{};

  void check(Problems& problems) const;

  // The indices of the outputs to make. Refuses an output that is an input under another name.
  std::vector<size_t> to_make(bool overwrite) const;
};

inline constexpr std::tuple kFilePairRows{
    arg("in_files", &FilePairs::in_files, "The text files to read.").required(),
    arg("out_files", &FilePairs::out_files,
        "One file to write for each, as gzip if its name ends in `.gz`.")
        .required()};

}  // namespace xtrain
