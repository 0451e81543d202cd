#pragma once

#include <string>

#include "xtrain/nn/parameters.h"
#include "xtrain/pretrained/hub/architecture.h"
#include "xtrain/pretrained/weight_files.h"

namespace xtrain {

// Refuses weights of a deeper model than config.json describes, which would run without its top.
void expect_no_further_layers(const WeightFiles& files, const hub::Architecture& model,
                              const std::string& source);

// Fills the group that a Backbone calls `part` from a published model. Rows that a table has past
// the published vocabulary are left as they are.
void load_published_group(const WeightFiles& files, const hub::Architecture& model,
                          const std::string& part, const ParameterGroup& group);

}  // namespace xtrain
