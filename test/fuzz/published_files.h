#pragma once

#include <string>
#include <vector>

// Fuzz targets for files that others publish.

namespace xtrain::test {

bool accepts_character_map(const std::string& bytes);
std::vector<std::string> character_map_samples();

bool accepts_published_weights(const std::string& bytes);
std::vector<std::string> published_weight_samples();

bool accepts_torch_file(const std::string& bytes);
std::vector<std::string> torch_file_samples();

bool accepts_vectors(const std::string& bytes);
std::vector<std::string> vector_samples();

}  // namespace xtrain::test
