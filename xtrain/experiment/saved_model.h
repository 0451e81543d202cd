#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "xtrain/models/model.h"

namespace xtrain {

// Builds the `model` of a saved experiment and nothing else: it reads no training file and runs no
// command. `settings` are those of --set. With a `task`, a name or a number from 0, it builds that
// training task's model instead.
std::shared_ptr<Model> load_model(const Path& model_file, const std::vector<std::string>& settings,
                                  const Registry& registry,
                                  const std::optional<std::string>& task = {});

// Saves a new model whose weights are the mean of `inputs`. An input is a weights file or a saved
// model; a lone model stands for its kept checkpoints. Returns how many were averaged.
size_t average_models(const std::vector<Path>& inputs, const Path& output_model_file);

}  // namespace xtrain
