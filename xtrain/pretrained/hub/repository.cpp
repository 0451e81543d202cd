#include "xtrain/pretrained/hub/repository.h"

#include <algorithm>
#include <cctype>

#include "xtrain/base/error.h"
#include "xtrain/base/strings.h"
#include "xtrain/pretrained/hub/snapshot.h"

namespace xtrain::hub {
namespace {

// Whether a relative path stays inside the folder that it is appended to.
bool leads_inward(std::string_view path) {
  return path.find('\0') == std::string_view::npos &&
         std::ranges::none_of(split(path, '/'), [](std::string_view part) {
           return part.empty() || part == "." || part == "..";
         });
}

}  // namespace

bool is_hub_name(std::string_view source) {
  const auto is_word = [](unsigned char c) { return std::isalnum(c) || c == '_'; };
  const auto is_allowed = [&](char c) { return is_word(c) || c == '-' || c == '.'; };
  const std::vector<std::string_view> parts = split(source, '/');
  return parts.size() <= 2 && source.find("--") == std::string_view::npos &&
         std::ranges::all_of(parts, [&](std::string_view part) {
           return !part.empty() && is_word(part.front()) && is_word(part.back()) &&
                  std::ranges::all_of(part, is_allowed);
         });
}

Repository::Repository(std::string source, const std::string& revision)
    : source_(std::move(source)) {
  std::error_code ignored;
  if (std::filesystem::is_directory(source_, ignored)) {
    if (revision == "main") return;
    throw InputError("{} is a folder, so it has no revision '{}'; only models on the hub do",
                     source_, revision);
  }
  if (std::filesystem::exists(source_, ignored)) {
    throw InputError("{} is a file; name the folder that holds the model's config.json", source_);
  }
  if (!is_hub_name(source_)) {
    throw InputError("there is no folder '{}', and names on the hub look like 'org/name'", source_);
  }
  if (!leads_inward(revision)) {
    throw InputError("{}: '{}' cannot be a branch, tag or commit", source_, revision);
  }
  snapshot_ = std::make_shared<Snapshot>(source_, revision, Environment::read());
}

std::optional<Path> Repository::find(const std::string& name) const {
  check_name(name);
  if (snapshot_) return snapshot_->find(name);
  return has(name) ? std::optional(Path(source_) / name) : std::nullopt;
}

Path Repository::require(const std::string& name) const {
  if (const std::optional<Path> path = find(name)) return *path;
  if (is_offline()) {
    throw InputError("the cached copy of {} has no {}, and {}", source_, name,
                     snapshot_->why_offline());
  }
  throw InputError("{} has no {}", source_, name);
}

bool Repository::has(const std::string& name) const {
  check_name(name);
  std::error_code ignored;
  return snapshot_ ? snapshot_->has(name) : is_regular_file(Path(source_) / name, ignored);
}

bool Repository::is_offline() const { return snapshot_ && !snapshot_->why_offline().empty(); }

bool Repository::is_out_of_reach(const std::string& name) const {
  return snapshot_ && snapshot_->is_out_of_reach(name);
}

void Repository::check_name(const std::string& name) const {
  if (!leads_inward(name)) throw InputError("{}: '{}' cannot be one of its files", source_, name);
}

}  // namespace xtrain::hub
