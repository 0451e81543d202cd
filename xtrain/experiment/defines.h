#pragma once

#include <set>
#include <span>

#include "xtrain/config/diagnostics.h"
#include "xtrain/config/resolve.h"

// The placeholders that -D gives.
namespace xtrain {

// Of KEY=VALUE each.
Placeholders parse_defines(std::span<const std::string> defines);

// A -D that nothing uses is misspelt, and the run would take the file's own value.
void expect_all_used(const Placeholders& defines, const std::set<std::string>& used,
                     Diagnostics& diagnostics);

// A model of the user's {TRAIN} must not be chosen and scored on the file's own {DEV} and {TEST}.
// `config` is a resolved experiment, and `used` are the placeholders that it uses.
void expect_own_held_out_sets(const Node& config, const std::set<std::string>& used,
                              Diagnostics& diagnostics);

}  // namespace xtrain
