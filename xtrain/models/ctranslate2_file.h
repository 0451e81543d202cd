#pragma once

#include <ATen/core/Tensor.h>

#include <map>
#include <string>

#include "xtrain/base/files.h"
#include "xtrain/nn/tensor.h"

namespace xtrain {

enum class Ctranslate2Model : uint8_t { translator, encoder };

// The model.bin of a CTranslate2 Transformer: binary version 6. Tensors
// are on the CPU, and float32, int8, int16 or int32; one that has several names is stored once.
void save_ctranslate2_file(const Path& path, const std::map<std::string, Tensor>& variables,
                           Ctranslate2Model kind = Ctranslate2Model::translator);

}  // namespace xtrain
