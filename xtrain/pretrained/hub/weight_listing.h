#pragma once

#include <set>
#include <string>

#include "xtrain/pretrained/hub/repository.h"

namespace xtrain::hub {

// The files that hold a model's weights, whole or in shards: safetensors if it has them, and else
// those of torch.save().
struct WeightListing {
  explicit WeightListing(const Repository& repository);

  std::set<std::string> names;
  bool are_safetensors = true;
};

}  // namespace xtrain::hub
