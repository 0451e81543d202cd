#include "xtrain/text/label_set.h"

#include <algorithm>
#include "xtrain/base/log.h"
#include "xtrain/base/strings.h"

namespace xtrain {
namespace {

std::vector<std::string> lines_of(std::string_view text) {
  const std::vector<std::string_view> lines = split(text, '\n');
  return {lines.begin(), lines.end() - 1};
}

}  // namespace

std::vector<std::string> LabelSet::by_frequency(const Counts& counts, int64_t min_count) {
  std::vector<std::pair<std::string, int64_t>> ranked(counts.begin(), counts.end());
  std::ranges::stable_sort(ranked, std::greater(), [](const auto& entry) { return entry.second; });
  std::vector<std::string> labels;
  for (auto& [label, count] : ranked) {
    if (count >= min_count) labels.push_back(std::move(label));
  }
  return labels;
}

LabelSet::LabelSet(std::vector<std::string> labels) : labels_(std::move(labels)) {
  for (Token id = 0; id < size(); ++id) ids_.emplace(labels_[id], id);
}

LabelSet::LabelSet(Context& context, std::string_view name,
                   const std::function<std::vector<std::string>()>& learn)
    : LabelSet(lines_of(context.keep_with_model(fmt::format(".{}.txt", name),
                                                [&] { return join_lines(learn()); }))) {
  name_ = join_path(context.path(), name);
}

Token LabelSet::id_to_learn(std::string_view label) const {
  const Token found = id(label);
  if (found == kUnknownLabel && !std::exchange(has_warned_, true)) {
    log::warn(
        "{} has no label '{}', and learns nothing from such labels. Its own come from its reader's "
        "train_files when it is first built; to fine-tune on others, replace it by a new one",
        name_, replace_all(label, "\t", "|"));
  }
  return found;
}

Token LabelSet::id(std::string_view label) const {
  const auto found = ids_.find(std::string(label));
  return found != ids_.end() ? found->second : kUnknownLabel;
}

}  // namespace xtrain
