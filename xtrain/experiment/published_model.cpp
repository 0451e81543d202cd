#include "xtrain/experiment/published_model.h"

#include <algorithm>
#include <array>

#include "xtrain/config/resolve.h"
#include "xtrain/config/yaml.h"
#include "xtrain/experiment/partial_inference.h"
#include "xtrain/pretrained/hub/architecture.h"
#include "xtrain/pretrained/hub/repository.h"

namespace xtrain {
namespace {

constexpr std::string_view kPublishedTranslator = R"(!PretrainedSeq2Seq {source: "{SOURCE}"})";
// A reader must name training files, but a tagger that has its labels reads none.
constexpr std::string_view kPublishedTagger =
    R"(!PretrainedTagger {source: "{SOURCE}", reader: !ColumnReader {train_files: /dev/null}})";

std::string_view component_for(const std::string& source) {
  const std::string config = read_file(hub::Repository(source, "main").require("config.json"));
  if (hub::read_architecture(config, source).decoder) return kPublishedTranslator;
  if (!hub::read_tagger_labels(config, source).empty()) return kPublishedTagger;
  throw InputError(
      "{0} is neither a translator nor a tagger of words. To make one of it, see `xtrain new ner "
      "--from {0}`",
      source);
}

}  // namespace

bool names_published_model(const Path& name) {
  constexpr std::array kEndingsOfFiles{".mod", ".pack",        ".zip", ".yaml",
                                       ".yml", ".safetensors", ".bin"};
  std::error_code ignored;
  if (exists(name, ignored)) return is_regular_file(name / "config.json", ignored);
  return name.has_parent_path() && hub::is_hub_name(name.string()) &&
         !exists(name.parent_path(), ignored) &&
         std::ranges::count(kEndingsOfFiles, name.extension().string()) == 0;
}

Node config_of_published_model(const Path& name, const std::vector<std::string>& settings,
                               const Registry& registry, Diagnostics& diagnostics) {
  Node config = parse_yaml(
      {name.string(), fmt::format("!Experiment\nmodel: {}", component_for(name))}, diagnostics);
  resolve(config, registry,
          {.built_in = {{"SOURCE", name}, {"EXP", "published"}, {"EXP_DIR", "."}},
           .settings = settings},
          diagnostics);
  complete_partial_inferences(config, registry, [](const Node& /*component*/) { return nullptr; });
  return config;
}

}  // namespace xtrain
