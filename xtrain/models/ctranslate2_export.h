#pragma once

#include "xtrain/models/transformer.h"

namespace xtrain {

// Writes a !Transformer as a CTranslate2 model, with any subword models as source.spm and
// target.spm.
void export_to_ctranslate2(Transformer& model, const Path& folder);

}  // namespace xtrain
