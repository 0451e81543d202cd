#pragma once

#include "xtrain/config/registry.h"

// Looking up the arguments of a resolved config.
namespace xtrain {

// The argument that a config path leads into, and the component that has it.
struct ArgumentPlace {
  const Node* owner = nullptr;
  std::string owner_path;
  const ArgInfo* arg = nullptr;
};
ArgumentPlace argument_at(const Node& root, std::string_view path, const Registry& registry);

// Visits each argument of each component, parents first.
void for_each_argument(
    Node& root, const Registry& registry,
    const std::function<void(Node& owner, const ArgInfo& arg, Node& value)>& visit);

// The node itself or, for a !Ref, what it leads to.
const Node* follow_ref(const Node& root, const Node* node);

// Whether `path` is `parent` or leads into it.
bool is_under(std::string_view path, std::string_view parent);

bool is_true(const Node* value);

// The files that an experiment's config names. Its mistakes are left for the Loader to report.
NamedFiles files_named_in(const Node& root, std::string_view interface, const Registry& registry);

}  // namespace xtrain
