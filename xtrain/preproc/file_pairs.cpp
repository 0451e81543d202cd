#include "xtrain/preproc/file_pairs.h"

#include <set>

#include "xtrain/base/error.h"
#include "xtrain/base/strings.h"

namespace xtrain {

void FilePairs::check(Problems& problems) const {
  if (in_files.size() != out_files.size()) {
    problems.error("out_files", fmt::format("in_files names {} but out_files names {}",
                                            count_of(in_files.size(), "file"), out_files.size()));
  }
  std::set<Path> inputs;
  for (const InputFile& input : in_files) inputs.insert(normal_form(input.path));
  std::set<Path> outputs;
  for (const auto& [path] : out_files) {
    if (inputs.contains(normal_form(path))) {
      problems.error("out_files", fmt::format("{} is both an input and an output", path.string()));
    } else if (!outputs.insert(normal_form(path)).second) {
      problems.error("out_files", fmt::format("{} is written twice", path.string()));
    }
  }
}

std::vector<size_t> FilePairs::to_make(bool overwrite) const {
  std::vector<size_t> numbers;
  for (size_t i = 0; i < out_files.size(); ++i) {
    const Path& output = out_files[i].path;
    if (is_directory(output)) throw InputError("cannot write {}: it is a folder", output.string());
    for (const InputFile& input : in_files) {
      if (std::error_code missing; equivalent(input.path, output, missing)) {
        throw InputError("the output {} is the same file as the input {}", output.string(),
                         input.path.string());
      }
    }
    if (overwrite || !is_regular_file(output)) numbers.push_back(i);
  }
  return numbers;
}

}  // namespace xtrain
