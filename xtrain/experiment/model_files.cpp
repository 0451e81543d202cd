#include "xtrain/experiment/model_files.h"

#include "xtrain/base/pack.h"
#include "xtrain/base/strings.h"
#include "xtrain/config/yaml.h"
#include "xtrain/text/line_reader.h"

namespace xtrain {
namespace {

constexpr std::string_view kModelHeading = "# An xtrain model.";

}  // namespace

void expect_weights(const ModelFiles& files) {
  File::open_for_reading(files.config);
  if (is_present(files.weights())) return;
  if (is_pack(files.config)) {
    throw InputError("{} is damaged: it holds no weights", files.config.string());
  }
  throw InputError(
      "{} has no weights: {} is missing. A model is the file that model_file names, with its .data "
      "folder, from the first checkpoint on",
      files.config.string(), files.weights().string());
}

// Without this check, trained adapters would be silently lost if the config no longer had them.
void expect_place_for_additions(const TensorFile& file, const Path& name, const std::string& path,
                                Weighted& owner) {
  for (const auto& [part, group] : owner.groups()) {
    const bool keeps_lowest = group.drops_layers() && !group.parameters().empty();
    if (group.is_addition() && !keeps_lowest)
      expect_place_for_all(file, name, join_path(path, part), group);
  }
}

std::string model_file_text(const Node& config) {
  return fmt::format(
      "{} Its weights and vocabularies are in the .data folder of the same name.\n{}",
      kModelHeading, write_yaml(config));
}

std::string read_model_file(const Path& model_file) {
  return is_pack(model_file) ? read_packed_config(model_file) : read_text(model_file);
}

void save_model_description(const ModelFiles& files, const Node& config,
                            const KeptFiles& kept_files) {
  for (const auto& [name, bytes] : kept_files) save_file(files.data() / name, bytes);
  save_file(files.config, model_file_text(config));
}

bool is_model_file(const Path& path) {
  return is_regular_file(path) && MappedFile(path).bytes().starts_with(kModelHeading);
}

}  // namespace xtrain
