#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "xtrain/base/files.h"
#include "xtrain/config/component_type.h"
#include "xtrain/config/diagnostics.h"

namespace xtrain {

class Registry;

struct NamedFile {
  Path path;
  Mark mark;
  std::string argument;    // Its config path.
  bool is_folder = false;  // Whether an input is a folder.
};

// The files that a config names.
struct NamedFiles {
  std::vector<NamedFile> inputs;
  std::vector<NamedFile> outputs;
};

// What `Args::check` uses for rules across a component's arguments.
class Problems {
 public:
  Problems(const Node& node, Diagnostics& diagnostics) : node_(node), diagnostics_(diagnostics) {}

  void error(std::string_view argument, std::string message);
  void warn(std::string_view argument, std::string message);
  // Whether the user left the argument out.
  bool defaulted(std::string_view argument) const;
  // Whether the argument's value comes from a saved model.
  bool is_stored(std::string_view argument) const { return mark_of(argument).is_in_saved_model(); }

 private:
  const Mark& mark_of(std::string_view argument) const;

  const Node& node_;
  Diagnostics& diagnostics_;
};

// Checks a resolved config tree against the components' declarations, and reads it into Blueprints
// that hold typed `Args`. It reports every mistake to the Diagnostics, and collects the files that
// the config names. It builds nothing and opens no file; building is the Context's job.
class Loader {
 public:
  Loader(const Node& root, const Registry& registry, Diagnostics& diagnostics)
      : root_(root), registry_(registry), diagnostics_(diagnostics) {}

  // Loads the component at `path`, and whatever it refers to.
  std::shared_ptr<const Blueprint> load(const std::string& path, std::string_view interface);
  const NamedFiles& files() const { return files_; }

  // The readers of single values, which each Codec calls.
  bool read_boolean(const Node& node);
  int64_t read_integer(const Node& node, int64_t largest);
  double read_number(const Node& node);
  std::string read_text(const Node& node);
  Path read_file_name(const Node& node, bool is_input);
  Path read_input_folder(const Node& node);
  size_t read_choice(const Node& node, std::span<const std::string> choices);
  std::map<std::string, std::string> read_mapping(const Node& node);
  void read_items(const Node& node, const std::function<void(const Node&)>& read_item);
  // Reads an untagged mapping that must have exactly these keys.
  void read_fields(const Node& node, const std::vector<std::string>& keys,
                   const std::function<void(const Node&)>& read_field);
  std::shared_ptr<const Blueprint> read_component(const Node& node, std::string_view interface);
  // Reports "<path> must be <expected>, got <node>".
  void mismatch(const Node& node, std::string_view expected, std::string hint = "");

 private:
  std::shared_ptr<const Blueprint> find_or_load(const Node& node, std::string_view interface);
  std::optional<Origin> read_origin(const Node& node);
  const ComponentType* type_of(const Node& node, const Node& written, std::string_view interface);
  std::shared_ptr<const Blueprint> load_arguments(const Node& node, const ComponentType& type);
  void load_argument(const Node& node, const ArgInfo& arg, Blueprint& blueprint);
  void check_bounds(const Node& node, double value);

  const Node& root_;
  const Registry& registry_;
  Diagnostics& diagnostics_;
  std::map<const Node*, std::shared_ptr<const Blueprint>> loaded_;
  std::set<const Node*> loading_;
  NamedFiles files_;
  // The argument being read.
  std::string path_;
  const ArgInfo* arg_ = nullptr;
  Blueprint* owner_ = nullptr;
};

}  // namespace xtrain
