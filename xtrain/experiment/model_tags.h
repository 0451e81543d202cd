#pragma once

#include <string>

#include "xtrain/config/context.h"
#include "xtrain/data/source_tags.h"
#include "xtrain/store/run_files.h"

// A model's source tags are those of the corpora in its config. One that has inherited others, from
// a loaded model or from an ensemble's members, keeps all of them in a file.
namespace xtrain {

// The source tags of the model at `path` in a saved experiment.
SourceTags stored_source_tags(const ModelFiles& files, const Node& config, const std::string& path);

// Gives each model that was built from the resolved `config`, and is saved in `files`, its tags.
void assign_source_tags(const ModelFiles& files, const Node& config, Context& context);

}  // namespace xtrain
