#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace xtrain {

// Throws unless every hypothesis has at least one reference.
void check_references(std::span<const std::string> hypotheses,
                      std::span<const std::vector<std::string>> references);

// What must be equal for two scores to be comparable, in the fields of sacreBLEU (Post, 2018):
// "nrefs:1|case:mixed|" + settings + "|version:xtrain".
std::string score_signature(std::span<const std::vector<std::string>> references, bool lowercase,
                            std::string_view settings);

}  // namespace xtrain
