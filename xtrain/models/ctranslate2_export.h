#pragma once

#include "xtrain/models/model.h"

namespace xtrain {

// Writes a !Transformer as a CTranslate2 model, with any subword models as source.spm and
// target.spm. The folder must be new or empty.
void export_to_ctranslate2(Model& model, const Path& folder);

}  // namespace xtrain
