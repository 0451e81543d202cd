#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "xtrain/models/exportable.h"
#include "xtrain/models/model.h"

namespace xtrain {

// Builds the `model` of a saved experiment and nothing else: it reads no training file and runs no
// command. `settings` are those of --set. With a `task`, a name or a number from 0, it builds that
// training task's model instead. `model_file` may also name a published model, on the hub or in a
// folder.
std::shared_ptr<Model> load_model(const Path& model_file, const std::vector<std::string>& settings,
                                  const Registry& registry,
                                  const std::optional<std::string>& task = {});

// Loads a model likewise, and writes it for another program into a new or empty folder. Of a tagger
// or a parser, that may be only its published encoder.
void export_model(const Path& model_file, const std::vector<std::string>& settings,
                  const Registry& registry, const std::optional<std::string>& task,
                  ExportFormat format, const Path& folder);

// Saves a new model whose weights are the mean of `inputs`. An input is a weights file or a saved
// model; a lone model stands for its kept checkpoints. Returns how many were averaged.
size_t average_models(const std::vector<Path>& inputs, const Path& output_model_file);

}  // namespace xtrain
