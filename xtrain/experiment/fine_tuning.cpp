#include "xtrain/experiment/fine_tuning.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "xtrain/base/log.h"
#include "xtrain/data/reader.h"
#include "xtrain/experiment/model_files.h"
#include "xtrain/nn/growth.h"

namespace xtrain {
void load_inherited_weights(const Context& context) {
  std::map<Path, TensorFile> parents;
  for (const Named<Component>& component : context.built<Component>()) {
    if (!component.origin) continue;
    const ModelFiles files{component.origin->model_file};
    if (!parents.contains(files.config)) {
      expect_weights(files);
      verify_kept_files(
          parents.try_emplace(files.config, files.weights(), kWeightsFormat).first->second,
          files.data());
      log::info("Loading from {}", files.config.string());
    }
  }
  for (const Named<Weighted>& owner : context.built<Weighted>()) {
    if (!owner.origin) continue;
    const ModelFiles files{owner.origin->model_file};
    const TensorFile& parent = parents.at(files.config);
    for (const Named<ParameterGroup>& group : parameter_groups(owner)) {
      const std::string& stored_path = group.origin.value().path;
      if (group.object->is_addition() && !holds_group(parent, stored_path)) continue;
      if (group.object->is_borrowed() && !group.object->parameters().empty() &&
          !holds_group(parent, stored_path)) {
        throw InputError("{} was saved without its teacher; give {} again under overwrite",
                         files.config.string(), owner.path);
      }
      load_group(
          parent, files.weights(), stored_path, *group.object,
          [&](const Parameter& parameter, const TensorView& stored, std::span<float> values) {
            const Growth growth(context, group, parameter, stored, values);
            return growth.new_rows() > 0 && owner.object->grow(growth);
          });
    }
    expect_place_for_additions(parent, files.weights(), owner.origin->path, *owner.object);
  }
}

}  // namespace xtrain
