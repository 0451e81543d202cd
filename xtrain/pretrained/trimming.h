#pragma once

#include "xtrain/pretrained/source.h"

// Cuts a multilingual vocabulary down to the languages of the component being built.
namespace xtrain {

// The ids that are to stay of a source that is still whole, or none if all are.
Tokens tokens_after_trimming(const PretrainedSource& source, const SourceArgs& args,
                             const std::string& prefix, const Context& context);

// Keeps a new model's `ids` with it, or gives those of a saved one, which has `count` tokens. A
// resumed run needs them to read the source's weights again.
Tokens keep_trimmed_ids(const Tokens& ids, Token count, Context& context);

}  // namespace xtrain
