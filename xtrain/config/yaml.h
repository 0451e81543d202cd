#pragma once

#include <cstddef>
#include <string>

#include "xtrain/config/diagnostics.h"
#include "xtrain/config/node.h"

namespace xtrain {

constexpr size_t kMaxConfigDepth = 64;
constexpr size_t kMaxConfigNodes = 1'000'000;  // After aliases and !Repeat are expanded.

// Parses one YAML document. Nothing can be checked after a syntax error, so that throws at once.
Node parse_yaml(Source source, Diagnostics& diagnostics);

// For YAML that is part of the program, such as a default.
Node parse_yaml(std::string text);

// Writes block-style YAML, with placeholders in their saved form.
std::string write_yaml(const Node& node);

// Writes YAML on one line.
std::string write_flow_yaml(const Node& node);

}  // namespace xtrain
