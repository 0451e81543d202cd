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

// Block style, with placeholders as they are to be saved.
std::string write_yaml(const Node& node);

// On one line.
std::string write_flow_yaml(const Node& node);

}  // namespace xtrain
