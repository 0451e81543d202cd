#include "xtrain/config/context.h"

#include "xtrain/base/error.h"
#include "xtrain/base/profile.h"
#include "xtrain/base/strings.h"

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

std::optional<Path> Context::stored_path(std::string_view suffix) const {
  if (saved_) return with_suffix(saved_->folder / path(), suffix);
  const std::optional<Origin>& origin = current_->origin;
  if (!origin) return std::nullopt;
  return with_suffix(with_suffix(origin->model_file, ".data") / origin->path, suffix);
}

std::string Context::keep_with_model(std::string_view suffix,
                                     const std::function<std::string()>& make) {
  const InPhase phase(Phase::data);
  const std::string name = path() + std::string(suffix);
  if (saved_ && saved_->files) return kept_files_[name] = saved_->files->at(name);
  const std::optional<Path> stored = stored_path(suffix);
  return kept_files_[name] = stored ? read_file(*stored) : make();
}

int Context::revision(int newest) {
  constexpr std::string_view kSuffix = ".revision";
  const std::string name = path() + std::string(kSuffix);
  const std::optional<Path> stored = stored_path(kSuffix);
  const bool is_noted = saved_ && saved_->files ? saved_->files->contains(name)
                        : stored                ? exists(*stored)
                                                : newest > 1;
  if (!is_noted) return 1;
  const std::string text = keep_with_model(kSuffix, [&] { return fmt::format("{}\n", newest); });
  const std::optional<int> noted = parse_number<int>(trim(text));
  if (noted && *noted >= 1 && *noted <= newest) return *noted;
  throw InputError("{} was saved by a later release of xtrain, at revision {}; this one knows {}",
                   path(), trim(text), newest);
}

}  // namespace xtrain
