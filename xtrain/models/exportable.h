#pragma once

#include <array>
#include <map>
#include <string>

#include "xtrain/nn/parameters.h"

namespace xtrain {

enum class ExportFormat : uint8_t { ctranslate2, transformers };
constexpr auto names_of(ExportFormat /*unused*/) {
  return std::array{"ctranslate2", "transformers"};
}

// A model, or a part of one, that other programs can run.
class Exportable {
 public:
  virtual ~Exportable() = default;

  // Writes files into a folder that is new or empty. Throws an InputError, before it writes any, if
  // the format cannot express it.
  virtual void export_to(ExportFormat format, const Path& folder) = 0;
};

using NamedWeights = std::map<std::string, Tensor>;

// All of an owner's parameters in float32 on the CPU, named by group and parameter. Adapters in the
// group "lora" are added to the weights that they adapt.
NamedWeights merged_weights(Weighted& owner, double lora_scale);

}  // namespace xtrain
