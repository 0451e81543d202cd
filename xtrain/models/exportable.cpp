#include "xtrain/models/exportable.h"

#include <ATen/ops/cat.h>
#include <c10/core/GradMode.h>

#include "xtrain/nn/device.h"

namespace xtrain {

NamedWeights merged_weights(Weighted& owner, double lora_scale) {
  const c10::NoGradGuard no_gradients;
  NamedWeights weights;
  NamedWeights adapters;
  for (const auto& [part, group] : owner.groups()) {
    for (const Parameter& parameter : group.parameters()) {
      (part == "lora" ? adapters[parameter.name] : weights[join_path(part, parameter.name)]) =
          to_host(parameter.tensor);
    }
  }
  for (const auto& [name, down] : adapters) {
    if (!name.ends_with(".down")) continue;
    const std::string map = name.substr(0, name.rfind('.'));
    // Maps that share their input, such as query, key and value, each have some rows of `down`.
    std::vector<Tensor> changes;
    for (const Tensor& own : down.split(adapters.at(map + ".up_0").size(1)))
      changes.push_back(adapters.at(fmt::format("{}.up_{}", map, changes.size())).mm(own));
    Tensor& weight = weights.at(map + ".weight");
    weight = weight.add(at::cat(changes), lora_scale);
  }
  return weights;
}

}  // namespace xtrain
