#include "xtrain/text/label_set.h"

#include <algorithm>
#include "xtrain/base/error.h"
#include "xtrain/base/log.h"
#include "xtrain/base/strings.h"

namespace xtrain {
namespace {

using LearnLabels = std::function<std::vector<std::string>()>;

std::vector<std::string> new_labels(const LabelSet& known, const LearnLabels& learn) {
  try {
    std::vector<std::string> labels = learn();
    std::erase_if(labels, [&](const std::string& one) { return known.id(one) != kUnknownLabel; });
    return labels;
  } catch (const InputError&) {
    // The files need not annotate all that the model knows. Training reports any fault in them.
    return {};
  }
}

std::string kept_labels(Context& context, std::string_view name, const LearnLabels& learn,
                        LabelSet::Growth growth) {
  return context.keep_with_model(
      fmt::format(".{}.txt", name), [&] { return join_lines(learn()); },
      [&](std::string stored) {
        if (growth == LabelSet::Growth::never) return stored;
        const std::vector<std::string> gained = new_labels(LabelSet(kept_lines(stored)), learn);
        context.note_gain(std::ssize(gained), fmt::format("'{}' label", name));
        return stored + join_lines(gained);
      });
}

}  // namespace

std::vector<std::string> kept_lines(std::string_view text) {
  const std::vector<std::string_view> lines = split(text, '\n');
  return {lines.begin(), lines.end() - 1};
}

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
                   const std::function<std::vector<std::string>()>& learn, Growth growth)
    : LabelSet(kept_lines(kept_labels(context, name, learn, growth))) {
  name_ = join_path(context.path(), name);
}

Token LabelSet::id_to_learn(std::string_view label) const {
  const Token found = id(label);
  if (found == kUnknownLabel && !std::exchange(has_warned_, true)) {
    log::warn(
        "{} has no label '{}', and learns nothing from such labels. Its own come from its reader's "
        "train_files, which should name all files that it is trained on",
        name_, replace_all(label, "\t", "|"));
  }
  return found;
}

Token LabelSet::id(std::string_view label) const {
  const auto found = ids_.find(std::string(label));
  return found != ids_.end() ? found->second : kUnknownLabel;
}

}  // namespace xtrain
