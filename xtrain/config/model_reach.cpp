#include "xtrain/config/model_reach.h"

#include <algorithm>
#include <ranges>

#include <functional>
#include "xtrain/base/checksum.h"
#include "xtrain/base/pack.h"

namespace xtrain {
namespace {

bool is_hidden(const Path& name) { return name.string().starts_with('.'); }

}  // namespace

bool lies_openly_in(const Path& file, const Path& folder) {
  const Path real = real_path(file);
  const Path top = real_path(folder);
  return real == top ||
         (is_within(real, top) && std::ranges::none_of(real.lexically_relative(top), is_hidden));
}

ModelReach::ModelReach(const Path& model_file)
    : model_file_(model_file), record_(InputRecord::read(model_file)) {}

std::optional<Path> ModelReach::claimed_folder(const Path& saved_as) const {
  if (is_pack(model_file_)) return std::nullopt;  // No run put it where it is.
  if (record_ && record_->config != checksum_of_file(model_file_)) return std::nullopt;
  // The file's own name does not count, since a model may have been renamed or averaged.
  Path folder = normal_form(model_file_).parent_path();
  if (saved_as.is_absolute()) {
    if (real_path(saved_as.parent_path()) != real_path(folder)) return std::nullopt;
    // Logs and outputs usually lie in folders beside that of the models.
    return folder.parent_path().has_relative_path() ? folder.parent_path() : folder;
  }
  const Path tail = saved_as.lexically_normal().parent_path();
  for (const Path& name : std::vector<Path>(tail.begin(), tail.end()) | std::views::reverse) {
    if (name == "..") break;
    if (name != folder.filename()) return std::nullopt;
    folder = folder.parent_path();
  }
  return folder;
}

bool ModelReach::open_run_folder(const Path& saved_as, const Path& project) {
  run_folder_ = claimed_folder(saved_as);
  if (!run_folder_) return false;
  const Path claimed = real_path(*run_folder_);
  const std::vector<Path> users{real_path(project), real_path(".")};
  // A run in the folder of the user's file, or with a matching absolute path, is the user's own.
  if (claimed == users[0] || saved_as.is_absolute()) open_folders_ = projects_ = users;
  if (claimed == users[1]) projects_.push_back(claimed);
  // The run's folder is only the model's claim, so open nothing above the user's working folder.
  // For a model that lies elsewhere, open at most the parent of its own folder.
  const Path own = real_path(normal_form(model_file_).parent_path());
  const auto holds = [](const Path& inner) { return std::bind_front(is_within, inner); };
  if (std::ranges::any_of(users, holds(claimed))) {
    open_folders_.push_back(claimed);
  } else if (const auto user = std::ranges::find_if(users, holds(own)); user != users.end()) {
    open_folders_.push_back(*user);
  } else {
    const bool is_above_user = is_within(users[0], claimed) || is_within(users[1], claimed);
    open_folders_.push_back(is_above_user || claimed == own ? own : own.parent_path());
  }
  return true;
}

bool ModelReach::bears_its_name(const Path& file) const {
  return run_folder_ && lies_openly_in(file, *run_folder_) &&
         real_path(file).filename().string().starts_with(model_file_.stem().string() + ".");
}

// Corpora are often linked into a project. A link that may have come with the model does not count.
bool ModelReach::is_behind_users_link(const Path& file, const Path& project) const {
  const Path named = normal_form(file);
  if (named == project || !is_within(named, project) || real_path(named) != real_path(file))
    return false;
  const Path inner = named.lexically_relative(project);
  const Path model = normal_form(model_file_).lexically_relative(project);
  return std::ranges::none_of(inner, is_hidden) &&
         !inner.begin()->string().starts_with(model.begin()->string());
}

bool ModelReach::is_open(const Path& file) const {
  return std::ranges::any_of(open_folders_,
                             [&](const Path& folder) { return lies_openly_in(file, folder); }) ||
         std::ranges::any_of(
             projects_, [&](const Path& folder) { return is_behind_users_link(file, folder); });
}

bool ModelReach::may_read(const Path& file) const {
  const Path path = file_behind(file);
  // Resolve links in the parent only: the .data folder itself may be a link to anywhere.
  const Path data = with_suffix(
      real_path(normal_form(model_file_).parent_path()) / model_file_.filename(), ".data");
  // A folder of that name beside a pack is not the model's.
  return (is_within(real_path(path), data) && !is_pack(model_file_)) || is_open(path) ||
         (record_ && record_->has_content_of(file));
}

}  // namespace xtrain
