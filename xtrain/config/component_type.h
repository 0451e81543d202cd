#pragma once

#include <any>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <set>
#include "xtrain/base/files.h"
#include "xtrain/config/node.h"

namespace xtrain {

class Context;
class Loader;
class Problems;

// The base of every interface that a config can name. An interface adds its name for messages:
//
//   static constexpr std::string_view kind = "batcher";
class Component {
 public:
  virtual ~Component() = default;
};

// A fact about a component that other code may ask for, in place of knowing its tag. It is defined
// beside the interface that it concerns, and stands as a row in the `spec` of each that has it:
//
//   constexpr Trait kReadsAhead{"reads ahead"};
struct Trait {
  std::string_view name;

  auto operator<=>(const Trait&) const = default;
};
using Traits = std::set<Trait>;

// What an argument holds, for help and schema.
struct ValueType {
  enum class Kind : uint8_t { boolean, integer, number, text, file, choice, mapping, component };

  Kind kind;
  std::vector<std::string> choices;
  std::string_view interface;  // The interface that a component must implement.
  bool is_list = false;
  bool nullable = false;
  bool is_output = false;  // Whether a file is written.
};

// What it means if an argument differs when a run is started again.
enum class Change : uint8_t {
  refused,
  limit,     // The run goes on to the new limit, and is evaluated again.
  harmless,  // Logging, and where files go.
};

// What a declaration says of an argument, whatever its type.
struct ArgRules {
  std::string_view name;
  std::string_view help;
  bool required = false;
  bool for_new_model = false;  // It only affects how a new model is made; a loaded one ignores it.
  bool is_command = false;     // It is a shell command, and is never taken from a loaded model.
  Change change = Change::refused;
  std::string_view global;    // The argument of exp_global that supplies the default.
  std::string_view ref;       // Or a config path that supplies the default, if it exists.
  std::optional<Trait> role;  // Every component under an argument of this name has the trait.
  // Two tasks may write the same file if they agree in these space-separated arguments.
  std::string_view made_from;
  // Components may write to one folder if they differ in their tags, or in this argument.
  std::string_view shared_by;
  std::optional<double> at_least;
  std::optional<double> above;
  std::optional<double> at_most;
  std::optional<double> below;

  std::string default_path() const {
    return global.empty() ? std::string(ref) : "exp_global." + std::string(global);
  }
};

struct ArgInfo {
  ArgRules rules;
  ValueType type;
  Node default_value;
  // Reads a node into this argument's member of `args`.
  std::function<void(std::any& args, const Node& node, Loader& loader)> read;
  std::function<Node(std::any& args)> write;
};

// An older spelling of an argument. `path` may lead into a child: "decoder.embedder".
struct Renamed {
  std::string_view old_name;
  std::string_view path;
};

// An obsolete argument that is accepted and ignored. Any value but the harmless one gives a
// warning.
struct Retired {
  std::string_view name;
  std::string_view harmless_value;
  std::string_view reason;
};

// A component's declaration with its C++ types erased. Loading, help and the schema all derive from
// it.
struct ComponentType {
  std::string tag;
  std::string_view help;
  std::string_view interface;
  std::string_view second_interface;
  std::string owner;  // The C++ type, for telling two of one tag apart.
  std::vector<ArgInfo> args;
  std::vector<std::vector<std::string_view>> shared_widths;
  std::vector<Renamed> renamed;
  std::vector<Retired> retired;
  std::any default_args;
  std::vector<std::function<void(std::any& args, Traits& traits)>> trait_rules;
  std::vector<std::function<void(std::any& args, Problems& problems)>> checks;
  std::shared_ptr<Component> (*build)(const std::any& args, Context& context) = nullptr;

  bool serves_as(std::string_view kind) const {
    return kind == interface || kind == second_interface;
  }
  const ArgInfo* find_arg(std::string_view name) const;
  std::vector<std::string> arg_names() const;
};

// The place in a saved model that a component was loaded from. A config has it under kOriginKey, as
// "model_file#path".
struct Origin {
  Path model_file;
  std::string path;
};
constexpr std::string_view kOriginKey = "_loaded_from";

// One tagged node of a config: checked, but not yet built.
struct Blueprint {
  const ComponentType* type = nullptr;
  std::string path;
  Mark mark;
  std::any args;
  std::optional<Origin> origin{};
  Traits traits{};  // The component's own traits, and the roles that its config path gives it.
  // Its child components, each under the name of its argument.
  std::vector<std::pair<std::string_view, std::shared_ptr<const Blueprint>>> parts{};

  // This component if it has the trait, or else the first descendant that has. Null if none has.
  const Blueprint* find(Trait trait) const;
};

}  // namespace xtrain
