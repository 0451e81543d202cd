#include "xtrain/reports/run_page/locator.h"

namespace xtrain {

Locator::Locator(std::string name, std::string_view saved_model_file, const Path& model_file)
    : name_(std::move(name)),
      saved_folder_(expand(saved_model_file).parent_path()),
      real_folder_(normal_form(model_file).parent_path()) {}

Path Locator::expand(std::string_view saved) const {
  std::string text;
  const auto take = [&](std::string_view from, std::string_view to) {
    if (!saved.starts_with(from)) return false;
    text += to;
    saved.remove_prefix(from.size());
    return true;
  };
  while (!saved.empty()) {
    if (take("{{", "{") || take("}}", "}") || take("{EXP}", name_) || take("{EXP_DIR}", "."))
      continue;
    text += saved.front();
    saved.remove_prefix(1);
  }
  return text;
}

Path Locator::locate(std::string_view saved) const {
  const Path path = expand(saved);
  const auto as_stored = [](const Path& name) {
    return columns_named_in(name) ? name : file_behind(name);
  };
  Path here = as_stored(normal_form(path));
  // If the model's saved path is relative, its location says nothing about an absolute path.
  if (path.is_absolute() && saved_folder_.is_relative()) return here;
  const Path from_model = normal_form(path).lexically_relative(normal_form(saved_folder_));
  const Path moved = as_stored(normal_form(real_folder_ / from_model));
  return is_stored_file(moved) ? moved : here;
}

bool is_stored_file(const Path& path) {
  std::error_code unknown;
  return is_regular_file(file_behind(path), unknown);
}

}  // namespace xtrain
