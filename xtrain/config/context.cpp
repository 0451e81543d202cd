#include "xtrain/config/context.h"

#include "xtrain/base/profile.h"

namespace xtrain {

std::shared_ptr<Component> Context::build_once(const std::shared_ptr<const Blueprint>& blueprint) {
  for (const auto& [known, object] : built_) {
    if (known == blueprint) return object;
  }
  std::shared_ptr<const Blueprint> parent = std::exchange(current_, blueprint);
  std::shared_ptr<Component> object = blueprint->type->build(blueprint->args, *this);
  current_ = std::move(parent);
  built_.emplace_back(blueprint, object);
  return object;
}

std::string Context::keep_with_model(std::string_view suffix,
                                     const std::function<std::string()>& make) {
  const InPhase phase(Phase::data);
  const std::string name = path() + std::string(suffix);
  const std::optional<Origin>& origin = current_->origin;
  if (saved_ && saved_->files) return kept_files_[name] = saved_->files->at(name);
  if (saved_) return kept_files_[name] = read_file(saved_->folder / name);
  if (!origin) return kept_files_[name] = make();
  return kept_files_[name] = read_file(with_suffix(origin->model_file, ".data") /
                                       (origin->path + std::string(suffix)));
}

}  // namespace xtrain
