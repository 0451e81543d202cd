#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "xtrain/config/child.h"
#include "xtrain/config/diagnostics.h"
#include "xtrain/config/loader.h"
#include "xtrain/config/node.h"

namespace xtrain {

class Registry;

using Placeholders = std::map<std::string, std::string>;

// What the command line and the file's place add to an experiment.
struct Overrides {
  Placeholders built_in;              // {EXP} and the like; the file may override them.
  Placeholders defines;               // -D, which overrides the file.
  std::vector<std::string> settings;  // --set path=value
};

// Rewrites an experiment so that every argument is written out and no sugar is left. Only a !Ref
// to a component stays, with its target's true path. Mistakes in tags and arguments are left for
// the Loader to find. The passes, in order:
void resolve(Node& root, const Registry& registry, const Overrides& overrides,
             Diagnostics& diagnostics);

// `kwargs`, !Repeat and the short form of !Ref.
void remove_sugar(Node& node, Diagnostics& diagnostics);
void fill_defaults(Node& node, const Registry& registry);
void apply_setting(Node& root, const std::string& setting, const Registry& registry,
                   Diagnostics& diagnostics);
void expand_placeholders(Node& root, const Overrides& overrides, Diagnostics& diagnostics);
void share_widths(Node& root, const Registry& registry, Diagnostics& diagnostics);
void link_refs(Node& root, Diagnostics& diagnostics);

// Resolves and loads one component that stands alone. Throws a ConfigError on any mistake.
std::shared_ptr<const Blueprint> load_component(Node root, std::string_view interface,
                                                const Registry& registry);

template <class Interface>
Child<Interface> load_component(Node root, const Registry& registry) {
  return Child<Interface>(load_component(std::move(root), Interface::kind, registry));
}

}  // namespace xtrain
