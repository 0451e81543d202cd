#include "xtrain/config/model_reach.h"

#include <algorithm>
#include <ranges>

#include "xtrain/base/checksum.h"

namespace xtrain {

bool lies_openly_in(const Path& file, const Path& folder) {
  const Path real = real_path(file);
  const Path top = real_path(folder);
  const auto is_hidden = [](const Path& name) { return name.string().starts_with('.'); };
  return real == top ||
         (is_within(real, top) && std::ranges::none_of(real.lexically_relative(top), is_hidden));
}

ModelReach::ModelReach(const Path& model_file)
    : model_file_(model_file), record_(InputRecord::read(model_file)) {}

std::optional<Path> ModelReach::run_folder(const Path& saved_as) const {
  if (record_ && record_->config != checksum_of_file(model_file_)) return std::nullopt;
  Path folder = normal_form(model_file_);
  if (saved_as.is_absolute()) {
    if (real_path(saved_as) != real_path(model_file_)) return std::nullopt;
    // Logs and outputs usually lie in folders beside that of the models.
    const Path above = folder.parent_path().parent_path();
    return above.has_relative_path() ? above : folder.parent_path();
  }
  const Path tail = saved_as.lexically_normal();
  for (const Path& name : std::vector<Path>(tail.begin(), tail.end()) | std::views::reverse) {
    if (name == "..") break;
    if (name != folder.filename()) return std::nullopt;
    folder = folder.parent_path();
  }
  return folder != normal_form(model_file_) ? std::optional(folder) : std::nullopt;
}

bool ModelReach::is_open(const Path& file) const {
  return std::ranges::any_of(open_folders_,
                             [&](const Path& folder) { return lies_openly_in(file, folder); });
}

bool ModelReach::may_read(const Path& file) const {
  const Path path = or_gzipped(file);
  // Not the real path of the folder itself, which may be a link to anywhere.
  const Path data = with_suffix(
      real_path(normal_form(model_file_).parent_path()) / model_file_.filename(), ".data");
  return is_within(real_path(path), data) || is_open(path) ||
         (record_ && record_->has_content_of(path));
}

}  // namespace xtrain
