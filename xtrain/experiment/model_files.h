#pragma once

#include <map>
#include <string>

#include "xtrain/config/node.h"
#include "xtrain/nn/model_weights.h"
#include "xtrain/store/run_files.h"

// Writing and checking the files of a saved model.
namespace xtrain {

// What a model file holds for a resolved config.
std::string model_file_text(const Node& config);
// The text of a model file, or the config in a pack.
std::string read_model_file(const Path& model_file);

// Writes all of a model but its weights: the resolved config, vocabularies and subword models.
void save_model_description(const ModelFiles& files, const Node& config,
                            const std::map<std::string, std::string>& kept_files);

// Whether a file begins as those that save_model_description() writes.
bool is_model_file(const Path& path);

// Throws an InputError unless the model is there, with weights.
void expect_weights(const ModelFiles& files);

// Throws an InputError if the file holds additions, such as adapters, that `owner` has no place
// for.
void expect_place_for_additions(const TensorFile& file, const Path& name, const std::string& path,
                                Weighted& owner);

}  // namespace xtrain
