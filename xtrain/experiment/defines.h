#pragma once

#include <set>
#include <span>

#include "xtrain/config/diagnostics.h"
#include "xtrain/config/resolve.h"

// The placeholders that -D gives.
namespace xtrain {

// Parses arguments of the form KEY=VALUE.
Placeholders parse_defines(std::span<const std::string> defines);

// Reports each -D that nothing uses: it is probably misspelt, and would be silently ignored.
void expect_all_used(const Placeholders& defines, const std::set<std::string>& used,
                     Diagnostics& diagnostics);

// Checks that a user who overrides {TRAIN} is not left with the file's own {DEV} and {TEST}.
// `config` is a resolved experiment, and `used` are the placeholders that it uses.
void expect_own_held_out_sets(const Node& config, const std::set<std::string>& used,
                              Diagnostics& diagnostics);

}  // namespace xtrain
