#include "xtrain/experiment/saved_model.h"

#include <fmt/ranges.h>
#include <algorithm>
#include "xtrain/base/log.h"
#include "xtrain/base/pack.h"
#include "xtrain/base/strings.h"
#include "xtrain/experiment/experiment_file.h"
#include "xtrain/experiment/loaded_models.h"
#include "xtrain/experiment/model_files.h"
#include "xtrain/experiment/model_tags.h"
#include "xtrain/experiment/partial_inference.h"
#include "xtrain/experiment/published_model.h"
#include "xtrain/experiment/task_choices.h"
#include "xtrain/train/checkpoint_manager.h"

namespace xtrain {
namespace {

std::string path_of_model(const Node& config, const std::optional<std::string>& task,
                          const Path& file) {
  const Node* own = config.find("model");
  const Node* tasks = config.find_path("train.tasks");
  if (!task && own != nullptr && !own->is_null()) return "model";
  if (tasks == nullptr) {
    if (task)
      throw InputError("--task {}: {} was not trained on several tasks", *task, file.string());
    return config.find_path("train.model") != nullptr ? "train.model" : "model";
  }
  const std::vector<std::string> choices = task_choices(*tasks);
  for (size_t i = 0; i < choices.size(); ++i) {
    if (task == choices[i] || task == std::to_string(i) || (!task && choices.size() == 1)) {
      return fmt::format("train.tasks.{}.model", i);
    }
  }
  throw InputError("{} {}; --task takes {}", file.string(),
                   task ? fmt::format("has no task '{}'", *task) : "has a model for each task",
                   fmt::join(choices, ", "));
}

bool is_weights_file(const Path& path) {
  return path.extension() == ".safetensors" && !is_pack(path);
}

// "m.mod.checkpoints/step-1.safetensors" belongs to "m.mod".
ModelFiles model_of(const Path& input) {
  if (!is_weights_file(input)) return {input};
  const ModelFiles files{absolute(input).parent_path().replace_extension()};
  if (is_regular_file(files.config)) return files;
  throw InputError(
      "cannot tell which model {} belongs to: it is not in a model's .checkpoints or .data folder",
      input.string());
}

struct BuiltModel {
  std::shared_ptr<Model> model;
  Context context;
};

BuiltModel build_saved_model(const Path& model_file, const std::vector<std::string>& settings,
                             const Registry& registry, const std::optional<std::string>& task) {
  const ModelFiles files{model_file};
  Diagnostics diagnostics;
  Node config = read_saved_config(model_file, {}, registry, diagnostics);
  std::string path = path_of_model(config, task, model_file);
  if (const Node* model = config.find_path(path); model != nullptr && model->is_ref())
    path = model->find("path")->text;
  if (!settings.empty()) {
    std::vector<std::string> own = settings;
    for (std::string& setting : own) setting.replace(0, setting.find('.'), path);
    const Node saved =
        std::exchange(config, read_saved_config(model_file, own, registry, diagnostics));
    complete_partial_inferences(config, registry, [&](const Node& component) {
      return &component == config.find_path(path) ? saved.find_path(path) : nullptr;
    });
  }
  expect_weights(files);
  expect_no_stray_links(model_file);
  drop_reporters(config, registry);
  Loader loader(config, registry, diagnostics);
  const Child<Model> child(loader.load(path, Model::kind));
  confine_for_prediction(model_file, config, loader.files(), registry, diagnostics);
  diagnostics.settle();
  try {
    const TensorFile weights(files.weights(), kWeightsFormat);
    verify_kept_files(weights, files.data());
    const Node* seed = config.find_path("exp_global.seed");
    Context context(Random(seed != nullptr ? parse_number<int64_t>(seed->text).value_or(0) : 0),
                    Context::Saved{files.data(), true});
    std::shared_ptr<Model> model = context.build(child);
    load_weights(weights, files.weights(), parameter_groups(context));
    for (const Named<Weighted>& owner : context.built<Weighted>())
      expect_place_for_additions(weights, files.weights(), owner.path, *owner.object);
    model->set_source_tags(stored_source_tags(files, config, path));
    return {model, std::move(context)};
  } catch (const DamagedFile& damage) {
    if (!exists(files.state())) throw;
    throw DamagedFile("{}. Running its experiment again makes the weights anew from {}",
                      damage.what(), files.state().string());
  }
}

BuiltModel build_published_model(const Path& name, const std::vector<std::string>& settings,
                                 const Registry& registry) {
  Diagnostics diagnostics;
  const Node config = config_of_published_model(name, settings, registry, diagnostics);
  Loader loader(config, registry, diagnostics);
  const Child<Model> child(loader.load("model", Model::kind));
  diagnostics.settle();
  Context context;
  std::shared_ptr<Model> model = context.build(child);
  return {std::move(model), std::move(context)};
}

BuiltModel build_model(const Path& model_file, const std::vector<std::string>& settings,
                       const Registry& registry, const std::optional<std::string>& task) {
  for (const std::string& setting : settings) {
    if (setting.starts_with("model.")) continue;
    throw InputError(
        "--set {}: only the model is built, so the path must begin with 'model.', as in "
        "model.inference.search_strategy.beam_size=1",
        setting);
  }
  if (!names_published_model(model_file))
    return build_saved_model(model_file, settings, registry, task);
  if (task)
    throw InputError("--task {}: {} is a published model, which has no tasks", *task,
                     model_file.string());
  return build_published_model(model_file, settings, registry);
}

}  // namespace

std::shared_ptr<Model> load_model(const Path& model_file, const std::vector<std::string>& settings,
                                  const Registry& registry,
                                  const std::optional<std::string>& task) {
  return build_model(model_file, settings, registry, task).model;
}

void export_model(const Path& model_file, const std::vector<std::string>& settings,
                  const Registry& registry, const std::optional<std::string>& task,
                  ExportFormat format, const Path& folder) {
  if (exists(folder) && !(is_directory(folder) && is_empty(folder))) {
    throw InputError("{} exists; name a new folder", folder.string());
  }
  const auto [model, context] = build_model(model_file, settings, registry, task);
  const std::vector<Named<Exportable>> parts = context.built<Exportable>();
  // A part of a translator, such as an ensemble's member, would not give the translator's outputs.
  if (parts.size() != 1 ||
      (model->as_generator() != nullptr && parts[0].path != context.built<Model>().back().path))
    throw InputError(
        "only a !Transformer, or a model that began as one published model, can be exported");
  parts[0].object->export_to(format, folder);
}

size_t average_models(const std::vector<Path>& inputs, const Path& output_model_file) {
  const ModelFiles source = model_of(inputs.at(0));
  const ModelFiles target{output_model_file};
  if (exists(target.config) || exists(target.weights())) {
    throw InputError("{} exists; name a new model file", target.config.string());
  }
  expect_weights(source);
  expect_no_stray_links(source.config);
  std::vector<Path> weights;
  weights.reserve(inputs.size());
  for (const Path& input : inputs) {
    weights.push_back(is_weights_file(input) ? input : ModelFiles{input}.weights());
  }
  if (inputs.size() == 1 && !is_weights_file(inputs[0])) {
    if (is_pack(inputs[0])) {
      throw InputError("{} is a pack, which holds no checkpoints; name several models",
                       inputs[0].string());
    }
    weights = list_checkpoints(source.checkpoints());
  }
  if (weights.empty()) {
    throw InputError("{} holds no checkpoints; train with keep_checkpoints, or name several models",
                     source.checkpoints().string());
  }
  average_weights(weights, target.weights());
  for (const std::string& name : kept_file_names(TensorFile(target.weights(), kWeightsFormat))) {
    save_file(target.data() / name, read_file(source.data() / name));
  }
  std::optional<InputRecord> record = InputRecord::read(source.config);
  const bool is_packed = is_pack(source.config);
  // Without the checksum of its config, the new model cannot claim the folder that it lies in.
  if (is_packed) record = InputRecord{.files = record.value_or(InputRecord{}).files};
  if (record) record->save(target.config);
  save_file(target.config,
            is_packed ? read_packed_config(source.config) : read_file(source.config));
  return weights.size();
}

}  // namespace xtrain
