#pragma once

#include <string>

#include "xtrain/nn/parameters.h"
#include "xtrain/pretrained/source.h"
#include "xtrain/pretrained/weight_files.h"

namespace xtrain {

// Refuses weights of a deeper model than config.json describes, which would run without its top.
void expect_no_further_layers(const WeightFiles& files, const PretrainedSource& source);

// Fills the group that a Backbone calls `part` from a published model. Rows that a table has past
// the published vocabulary are left as they are.
void load_published_group(const WeightFiles& files, const PretrainedSource& source,
                          const std::string& part, const ParameterGroup& group);

// [positions, dim] on the CPU, for a model whose positions are sinusoids. Undefined for others.
Tensor fixed_positions(const hub::Architecture& model);

}  // namespace xtrain
