#include "xtrain/config/context.h"

#include "xtrain/base/error.h"
#include "xtrain/base/log.h"
#include "xtrain/base/pack.h"
#include "xtrain/base/profile.h"
#include "xtrain/base/strings.h"

namespace xtrain {
namespace {

constexpr std::string_view kRevisionSuffix = ".revision";

}  // namespace

std::shared_ptr<Component> Context::build_once(const std::shared_ptr<const Blueprint>& blueprint) {
  for (const auto& [known, object] : built_) {
    if (known == blueprint) return object;
  }
  std::shared_ptr<const Blueprint> parent = std::exchange(current_, blueprint);
  std::shared_ptr<Component> object = blueprint->type->build(blueprint->args, *this);
  auto* user = dynamic_cast<TrainingFileUser*>(object.get());
  if (user != nullptr && is_fine_tuned()) user->fine_tune_on(*this);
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

bool Context::is_stored(std::string_view suffix) const {
  if (saved_ && saved_->files) return saved_->files->contains(path() + std::string(suffix));
  const std::optional<Path> stored = stored_path(suffix);
  return stored && is_present(*stored);
}

std::span<const TrainingFile> Context::training_files() const {
  const auto found = training_files_.find(current_.get());
  if (saved_ || found == training_files_.end()) return {};
  return found->second;
}

std::string Context::keep_with_model(std::string_view suffix,
                                     const std::function<std::string()>& make,
                                     const Extend& extend) {
  const InPhase phase(Phase::data);
  const std::string name = path() + std::string(suffix);
  if (saved_ && saved_->files) return kept_files_[name] = saved_->files->at(name);
  const std::optional<Path> stored = stored_path(suffix);
  std::string bytes = stored ? read_file(*stored) : make();
  if (extend && is_fine_tuned()) bytes = extend(std::move(bytes));
  return kept_files_[name] = std::move(bytes);
}

std::string Context::keep_unless_empty(std::string_view suffix, const Extend& extend) {
  if (is_stored(suffix)) return keep_with_model(suffix, {}, extend);
  if (stored_path(suffix) && !is_fine_tuned()) return "";
  const InPhase phase(Phase::data);
  std::string bytes = extend("");
  if (!bytes.empty()) kept_files_[path() + std::string(suffix)] = bytes;
  return bytes;
}

void Context::note_gain(int64_t count, std::string_view noun) {
  if (count == 0) return;
  gains_.insert(count);
  log::info("{} gains {} from the training files", path(), count_of(count, noun));
}

int Context::renewed_revision(int newest) {
  const int stored = revision(newest);
  if (stored == newest || !is_fine_tuned()) return stored;
  kept_files_[path() + std::string(kRevisionSuffix)] = fmt::format("{}\n", newest);
  return newest;
}

int Context::revision(int newest) {
  const bool is_noted = stored_path(kRevisionSuffix) ? is_stored(kRevisionSuffix) : newest > 1;
  if (!is_noted) return 1;
  const std::string text =
      keep_with_model(kRevisionSuffix, [&] { return fmt::format("{}\n", newest); });
  const std::optional<int> noted = parse_number<int>(trim(text));
  if (noted && *noted >= 1 && *noted <= newest) return *noted;
  throw InputError("{} was saved by a later release of xtrain, at revision {}; this one knows {}",
                   path(), trim(text), newest);
}

}  // namespace xtrain
