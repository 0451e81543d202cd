#pragma once

#include <optional>

#include "xtrain/config/node.h"

// A typing mistake that yaml-cpp misreads, or blames on another line.
namespace xtrain {

struct YamlSlip {
  Mark mark;
  std::string message;
  std::string hint;
};

// Whether the scalar at that byte opens a quote that swallows the keys after it.
std::optional<YamlSlip> find_open_quote(const std::shared_ptr<const Source>& source, size_t offset);

// Whether unquoted text has a no-break or ideographic space where YAML would need a plain one.
bool has_odd_space_as_syntax(std::string_view text);
// The first such space, from that line on.
std::optional<YamlSlip> find_odd_space(const std::shared_ptr<const Source>& source, int first_line);

}  // namespace xtrain
