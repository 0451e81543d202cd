#include "xtrain/config/context.h"

namespace xtrain {

std::shared_ptr<Component> Context::build_once(const std::shared_ptr<const Blueprint>& blueprint) {
  for (const auto& [known, object] : built_) {
    if (known == blueprint) return object;
  }
  std::string parent_path = std::exchange(path_, blueprint->path);
  std::shared_ptr<Component> object = blueprint->type->build(blueprint->args, *this);
  path_ = std::move(parent_path);
  built_.emplace_back(blueprint, object);
  return object;
}

std::string Context::keep_with_model(std::string_view suffix,
                                     const std::function<std::string()>& make) {
  const std::string name = path_ + std::string(suffix);
  return kept_files_[name] = saved_folder_ ? read_file(*saved_folder_ / name) : make();
}

}  // namespace xtrain
