#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include <optional>
#include "xtrain/models/model.h"
#include "xtrain/nn/model_weights.h"
#include "xtrain/store/run_files.h"

namespace xtrain {

// Writes all of a model but its weights: the resolved config, vocabularies and subword models.
void save_model_description(const ModelFiles& files, const Node& config,
                            const std::map<std::string, std::string>& kept_files);

// Whether a file begins as those that save_model_description() writes.
bool is_model_file(const Path& path);

// Builds the `model` of a saved experiment and nothing else: it reads no training file and runs no
// command. `settings` are those of --set. With a `task`, a name or a number from 0, it builds that
// training task's model instead.
std::shared_ptr<Model> load_model(const Path& model_file, const std::vector<std::string>& settings,
                                  const Registry& registry,
                                  const std::optional<std::string>& task = {});

// Throws an InputError unless the model is there, with weights.
void expect_weights(const ModelFiles& files);

// Throws an InputError if the file holds additions, such as adapters, that `owner` has no place
// for.
void expect_place_for_additions(const TensorFile& file, const Path& name, const std::string& path,
                                Weighted& owner);

// Saves a new model whose weights are the mean of `inputs`. An input is a weights file or a saved
// model; a lone model stands for its kept checkpoints. Returns how many were averaged.
size_t average_models(const std::vector<Path>& inputs, const Path& output_model_file);

}  // namespace xtrain
