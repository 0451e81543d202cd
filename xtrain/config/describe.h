#pragma once

#include <string>
#include <string_view>

namespace xtrain {

class Registry;

// Every tag with its help, by interface.
std::string describe_all(const Registry& registry);

// One component's arguments. The tag may have its "!".
std::string describe_tag(const Registry& registry, std::string_view tag);

// The text of docs/components.md.
std::string write_reference(const Registry& registry);

// A JSON Schema for experiment files, whose top-level component is `root_tag`.
std::string write_schema(const Registry& registry, std::string_view root_tag);

}  // namespace xtrain
