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

// Sets every argument of a given name that the config leaves out or, if `forced`, even those it
// sets.
struct Preset {
  std::string argument;
  std::string value;
  bool forced = false;
};

// An assignment to a config path, like --set, but written in a file.
struct Assignment {
  std::string path;
  Mark path_mark;
  Node value;
};

// What the command line and the file's place add to an experiment.
struct Overrides {
  Placeholders built_in;              // {EXP} and the like; the file may override them.
  Placeholders defines;               // -D, which overrides the file.
  std::vector<std::string> settings;  // --set path=value
  std::vector<Preset> presets;
  // Reads the experiment in a model file, with its sugar removed. If unset, !LoadSerialized is an
  // error.
  std::function<Node(const Path&)> read_model;
  std::vector<Assignment> assignments;  // Made after `settings`.
  bool is_saved = false;  // The experiment is a model file's, so all of it is already trained.
  // If set, receives the name of each placeholder that is used.
  std::set<std::string>* used_placeholders = nullptr;
};

// Rewrites an experiment so that every argument is written out and no sugar is left. Only a !Ref
// to a component stays, with its target's true path. Mistakes in tags and arguments are left for
// the Loader to find. The passes, in order:
void resolve(Node& root, const Registry& registry, const Overrides& overrides,
             Diagnostics& diagnostics);

// Replaces each !RandomParam by a draw, and returns the draws by path.
Node draw_random_params(Node& root, const Overrides& overrides, Diagnostics& diagnostics);
// Expands `kwargs`, !Repeat and the short form of !Ref.
void remove_sugar(Node& node, Diagnostics& diagnostics);
void load_serialized(Node& root, const Registry& registry, const Overrides& overrides,
                     Diagnostics& diagnostics);
void update_spellings(Node& node, const Registry& registry, Diagnostics& diagnostics);
void fill_defaults(Node& node, const Registry& registry);
// Turns `!Ref {name: ...}` into a path, and updates the spelling of paths.
void give_refs_paths(Node& root, const Registry& registry, Diagnostics& diagnostics);
void apply_setting(Node& root, const std::string& setting, const Registry& registry,
                   Diagnostics& diagnostics, bool is_saved = false);
void apply_presets(Node& root, const std::vector<Preset>& presets);
void expand_placeholders(Node& root, const Registry& registry, const Overrides& overrides,
                         Diagnostics& diagnostics);
void share_widths(Node& root, const Registry& registry, Diagnostics& diagnostics);
void link_refs(Node& root, Diagnostics& diagnostics);

// Helpers that the passes share.
//
// Puts back the experiment's own placeholders, which expand_placeholders() has recorded.
void restore_placeholders(Node& root);
void allow_only_keys(const Node& node, const std::vector<std::string>& keys,
                     Diagnostics& diagnostics);
std::string update_path(const Node& root, std::string_view path, const Registry& registry);
// Sets the value at `written_path` below `base`, following references, and returns its true path
// from the root. `mark` is where the path was written.
std::optional<std::string> set_at_path(Node& root, std::string_view base,
                                       std::string_view written_path, Node value, Mark mark,
                                       const Registry& registry, Diagnostics& diagnostics,
                                       bool is_saved = false);

// Resolves and loads one component that stands alone. Throws a ConfigError on any mistake.
std::shared_ptr<const Blueprint> load_component(Node root, std::string_view interface,
                                                const Registry& registry);

template <class Interface>
Child<Interface> load_component(Node root, const Registry& registry) {
  return Child<Interface>(load_component(std::move(root), Interface::kind, registry));
}

}  // namespace xtrain
