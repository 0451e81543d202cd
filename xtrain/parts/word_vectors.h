#pragma once

#include <ATen/core/Tensor.h>

#include "xtrain/base/files.h"

namespace xtrain {

// Copies vectors from a text file with a `count dim` header, as fastText writes, into the rows of
// `table` that belong to their words.
void read_word_vectors(const Path& file, std::span<const std::string> words,
                       const at::Tensor& table);

}  // namespace xtrain
