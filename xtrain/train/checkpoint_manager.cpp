#include "xtrain/train/checkpoint_manager.h"

#include <algorithm>
#include <cmath>
#include <functional>

#include "xtrain/store/state_store.h"

namespace xtrain {

void CheckpointManager::offer(const WeightCopy& weights, const KeptFiles& kept, int64_t step,
                              std::optional<double> dev_score) {
  const double rank =
      policy_.which == KeepWhich::best && dev_score ? *dev_score : static_cast<double>(step);
  const auto place = std::ranges::upper_bound(entries_, rank, std::greater(), &Entry::rank);
  if (!std::isfinite(rank) || place - entries_.begin() >= policy_.count || !weights.is_finite()) {
    return;
  }
  const std::string name = fmt::format("step-{:09}.safetensors", step);
  save_weights(state_files_ / name, weights, kept, step);
  entries_.insert(place, {name, rank});
  entries_.resize(std::min<size_t>(entries_.size(), policy_.count));
}

void CheckpointManager::publish() const {
  make_folder(shown_folder_);
  for (const Path& shown : list_checkpoints(shown_folder_)) {
    if (std::ranges::find(entries_, shown.filename().string(), &Entry::name) == entries_.end()) {
      std::filesystem::remove(shown);
    }
  }
  for (const Entry& entry : entries_) {
    const Path shown = shown_folder_ / entry.name;
    if (exists(shown)) continue;
    std::error_code no_links;
    std::filesystem::create_hard_link(state_files_ / entry.name, shown, no_links);
    if (no_links) save_file(shown, MappedFile(state_files_ / entry.name).bytes());
  }
}

std::vector<Path> CheckpointManager::files_to_average() const {
  std::vector<Path> files;
  for (const Entry& entry : entries_) {
    if (policy_.average) files.push_back(state_files_ / entry.name);
  }
  std::ranges::sort(files);
  return files;
}

void CheckpointManager::exchange(const State& state) {
  size_t count = entries_.size();
  state.field("count", count);
  entries_.resize(count);
  for (size_t i = 0; i < count; ++i) {
    state.field(fmt::format("{}{}", i, kFileFieldSuffix), entries_[i].name);
    state.field(fmt::format("{}.rank", i), entries_[i].rank);
  }
}

std::vector<Path> list_checkpoints(const Path& folder) {
  std::vector<Path> files = files_in(folder);
  std::erase_if(files, [](const Path& path) {
    return !path.filename().string().starts_with("step-") || path.extension() != ".safetensors";
  });
  return files;
}

}  // namespace xtrain
