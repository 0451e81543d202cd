#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "xtrain/base/strings.h"
#include "xtrain/config/component.h"

namespace xtrain {

// An entry of `specs`, such as {filenum: all, tokenizers: [...]}. `Step::key` names the list.
template <class Step>
struct FileSpec {
  std::optional<size_t> filenum{};  // Nothing stands for `all`.
  std::vector<Child<Step>> steps{};

  std::string name() const { return filenum ? std::to_string(*filenum) : "all"; }
};

template <class Step>
struct Codec<FileSpec<Step>> {
  using Steps = Codec<std::vector<Child<Step>>>;

  static ValueType type() { return {ValueType::Kind::mapping}; }

  static FileSpec<Step> read(const Node& node, Loader& loader) {
    FileSpec<Step> spec;
    loader.read_fields(node, {"filenum", std::string(Step::key)}, [&](const Node& value) {
      if (value.key == Step::key) {
        spec.steps = Steps::read(value, loader);
        return;
      }
      spec.filenum = parse_number<size_t>(value.text);
      if (!value.tag.empty() || (!spec.filenum && value.text != "all")) {
        loader.mismatch(value, "'all' or a file's number, counting from 0");
      }
    });
    return spec;
  }

  static Node write(const FileSpec<Step>& spec) {
    Node map = Node::map();
    map.set("filenum", Node::scalar(spec.name()));
    map.set(Step::key, Steps::write(spec.steps));
    return map;
  }
};

template <class Step>
void check_specs(const std::vector<FileSpec<Step>>& specs, size_t file_count, Problems& problems) {
  std::set<std::string> names;
  for (const FileSpec<Step>& spec : specs) {
    if (!names.insert(spec.name()).second) {
      problems.error("specs", fmt::format("specs has filenum {} twice", spec.name()));
    } else if (spec.filenum >= file_count) {
      problems.error("specs",
                     fmt::format("filenum {} is out of range: in_files names {}, counted from 0",
                                 spec.name(), count_of(file_count, "file")));
    }
  }
  if (!names.contains("all")) problems.error("specs", "specs needs an entry with filenum: all");
}

// For each file, the steps to take in order.
template <class Step>
using FileSteps = std::vector<std::vector<std::shared_ptr<Step>>>;

template <class Step>
FileSteps<Step> build_steps(const std::vector<FileSpec<Step>>& specs, size_t file_count,
                            Context& context) {
  const auto all = std::ranges::find(specs, "all", &FileSpec<Step>::name);
  FileSteps<Step> steps(file_count, context.build(all->steps));
  for (const FileSpec<Step>& spec : specs) {
    if (spec.filenum) steps.at(*spec.filenum) = context.build(spec.steps);
  }
  return steps;
}

}  // namespace xtrain
