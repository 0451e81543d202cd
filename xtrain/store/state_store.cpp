#include "xtrain/store/state_store.h"

#include <ranges>

#include "xtrain/base/log.h"
#include "xtrain/base/strings.h"

namespace xtrain {
namespace {

constexpr std::string_view kStateStem = "state-";

std::set<std::string> files_named_by(const StateTable& table) {
  std::set<std::string> names;
  for (const auto& [key, value] : table.values) {
    if (key.ends_with(kFileFieldSuffix)) names.insert(value);
  }
  return names;
}

}  // namespace

std::map<int64_t, Path> StateStore::list() const {
  std::map<int64_t, Path> states;
  for (const Path& path : files_in(folder_)) {
    const std::string stem = path.stem();
    if (path.extension() != ".safetensors" || !stem.starts_with(kStateStem)) continue;
    if (const auto number = parse_number<int64_t>(stem.substr(kStateStem.size()))) {
      states[*number] = path;
    }
  }
  return states;
}

bool StateStore::restore(const std::function<void(const State&)>& exchange) {
  const std::map<int64_t, Path> states = list();
  for (const auto& [number, path] : std::views::reverse(states)) {
    try {
      const TensorFile file(path, kStateFormat);
      StateTable table{.values = file.table().metadata};
      for (const auto& [name, tensor] : file.table().tensors) table.arrays[name] = tensor.values;
      named_files_ = files_named_by(table);
      for (const std::string& name : named_files_) {
        if (name.find('/') == std::string::npos) continue;
        throw InputError("{} names {}, which is outside its folder", path.string(), name);
      }
      exchange(State::restoring_from(table));
      number_ = number;
      return true;
    } catch (const DamagedFile& damage) {
      if (number > 1 && number == states.begin()->first) {
        throw Error("{}, and no sound earlier state is left. To start again, use --overwrite",
                    damage.what());
      }
      log::warn("{}; falling back to the {}", damage.what(),
                number > 1 ? "previous state" : "start of the run");
    }
  }
  return false;
}

void StateStore::save(const StateTable& table) {
  TensorTable tensors{.metadata = table.values};
  auto arrays = table.arrays;
  for (const auto& [name, fetch] : table.device_arrays) arrays[name] = fetch();
  for (const auto& [name, array] : arrays) {
    tensors.tensors[name] = {{std::ssize(array)}, array};
  }
  save_tensors(folder_ / fmt::format("{}{:06}.safetensors", kStateStem, number_ + 1), kStateFormat,
               std::move(tensors));
  ++number_;

  for (const auto& [number, path] : list()) {
    if (number != number_ && number != number_ - 1) std::filesystem::remove(path);
  }
  const std::set<std::string> named_before = std::exchange(named_files_, files_named_by(table));
  for (const Path& path : files_in(files())) {
    if (!named_files_.contains(path.filename()) && !named_before.contains(path.filename())) {
      std::filesystem::remove(path);
    }
  }
}

void StateStore::clear() const {
  for (const auto& [number, path] : list()) std::filesystem::remove(path);
}

}  // namespace xtrain
