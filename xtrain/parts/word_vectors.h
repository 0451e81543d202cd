#pragma once

#include <ATen/core/Tensor.h>

#include "xtrain/base/files.h"

namespace xtrain {

// The first `count` different words of a VectorFile.
std::vector<std::string> first_words_of_vectors(const Path& file, int64_t width, size_t count);

// Copies vectors from a VectorFile into the rows of `table` that belong to their words.
void read_word_vectors(const Path& file, std::span<const std::string> words,
                       const at::Tensor& table);

}  // namespace xtrain
