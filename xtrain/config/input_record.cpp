#include "xtrain/config/input_record.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "xtrain/base/checksum.h"
#include "xtrain/base/log.h"
#include "xtrain/base/pack.h"

namespace xtrain {
namespace {

constexpr int kInputRecordVersion = 1;

}  // namespace

Path InputRecord::path_for(const Path& model_file) {
  return with_suffix(model_file, ".data") / "inputs.json";
}

std::optional<InputRecord> InputRecord::read(const Path& model_file) {
  const Path path = path_for(model_file);
  if (!stored_size(path)) return std::nullopt;
  try {
    const auto object = nlohmann::json::parse(read_file(path));
    if (object.at("format_version") != kInputRecordVersion) {
      throw InputError("{} is from a later release of xtrain", path.string());
    }
    InputRecord record{
        {}, object.at("config"), object.at("run"), object.at("keeps_stored_defaults")};
    for (const auto& file : object.at("files")) {
      record.files.push_back({file.at("argument"), file.at("size"), file.at("checksum")});
    }
    return record;
  } catch (const nlohmann::json::exception&) {
    log::warn("{} is damaged and is ignored", path.string());
    return std::nullopt;
  }
}

std::string InputRecord::text() const {
  auto list = nlohmann::json::array();
  for (const auto& [argument, size, checksum] : files) {
    list.push_back({{"argument", argument}, {"size", size}, {"checksum", checksum}});
  }
  const nlohmann::json object{{"format_version", kInputRecordVersion},
                              {"config", config},
                              {"run", run},
                              {"keeps_stored_defaults", keeps_stored_defaults},
                              {"files", list}};
  return object.dump(1) + "\n";
}

void InputRecord::save(const Path& model_file) const { save_file(path_for(model_file), text()); }

const InputRecord::Entry* InputRecord::find(std::string_view argument) const {
  const auto found = std::ranges::find(files, argument, &Entry::argument);
  return found != files.end() ? &*found : nullptr;
}

bool InputRecord::has_content_of(const Path& file) const {
  std::error_code missing;
  // Never match a file of size 0: those in /proc report that size whatever they hold.
  const uint64_t size =
      is_regular_file(file_behind(file), missing) ? file_size(file_behind(file), missing) : 0;
  return size > 0 && std::ranges::count(files, size, &Entry::size) > 0 &&
         std::ranges::count(files, checksum_of_file(file), &Entry::checksum) > 0;
}

Path content_file(const NamedFile& input) {
  return input.argument.ends_with(kOriginKey)
             ? with_suffix(input.path, ".data") / "weights.safetensors"
         : columns_named_in(input.path) ? input.path
                                        : file_behind(input.path);
}

std::optional<std::string> checksum_of_input(const Path& path, std::span<const NamedFile> outputs) {
  std::error_code missing;
  if (stored_size(path) || is_fifo(path, missing) || columns_named_in(path))
    return checksum_of_file(path);
  if (!is_directory(path, missing)) return std::nullopt;
  Checksum all;
  for (const Path& file : files_in(path)) {
    const std::string name = file.filename();
    const auto is_file = [&](const NamedFile& own) { return equivalent(own.path, file, missing); };
    if (name.starts_with('.') || !is_regular_file(file) || std::ranges::any_of(outputs, is_file)) {
      continue;
    }
    all.add(name).add(checksum_of_file(file));
  }
  return all.hex();
}

std::vector<InputRecord::Entry> record_inputs(std::span<const NamedFile> inputs,
                                              std::span<const NamedFile> outputs) {
  std::map<Path, std::optional<std::string>> checksums;
  std::vector<InputRecord::Entry> entries;
  for (const NamedFile& input : inputs) {
    const Path path = content_file(input);
    const auto [known, is_new] = checksums.try_emplace(path);
    if (is_new) known->second = checksum_of_input(path, outputs);
    if (!known->second) continue;
    entries.push_back({input.argument, stored_size(file_behind(path)).value_or(0), *known->second});
  }
  return entries;
}

}  // namespace xtrain
