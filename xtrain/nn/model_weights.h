#pragma once

#include <functional>
#include <map>
#include <span>
#include <string>

#include "xtrain/nn/weight_copy.h"
#include "xtrain/store/run_files.h"
#include "xtrain/store/safetensors.h"

namespace xtrain {

// Version 2 may hold bfloat16.
constexpr Format kWeightsFormat{"weights", 2};

// Vocabularies and subword models, by file name.
using KeptFiles = std::map<std::string, std::string>;

// Writes the earliest version of the format that can hold the table.
void save_weights(const Path& path, TensorTable table);

// Names each parameter by its config path, and records the checksums of the kept files.
void save_weights(const Path& path, const WeightCopy& weights, const KeptFiles& kept, int64_t step);

// A callback that loads stored values into a parameter of another shape, and returns whether it
// could.
using Regrow = std::function<bool(const Parameter&, const TensorView& stored, std::span<float>)>;

// Fills a group from the tensors under `group_path`.
void load_group(const TensorFile& file, const Path& name, const std::string& group_path,
                const ParameterGroup& group, const Regrow& regrow = {});

bool holds_group(const TensorFile& file, const std::string& group_path);

// Throws an InputError if the file has more under `group_path` than the group takes.
void expect_place_for_all(const TensorFile& file, const Path& name, const std::string& group_path,
                          const ParameterGroup& group);

// Loads all groups. The file must hold exactly their parameters, in their shapes.
void load_weights(const TensorFile& file, const Path& name, const ParameterGroups& groups);

std::vector<std::string> kept_file_names(const TensorFile& weights);

// Throws a DamagedFile unless the kept files in `folder` are those that the weights belong with.
void verify_kept_files(const TensorFile& weights, const Path& folder);

// Saves the mean of several weight files of one model.
void average_weights(std::span<const Path> inputs, const Path& output);

}  // namespace xtrain
