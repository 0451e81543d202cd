#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace xtrain {

// A config file, or one option of the command line.
struct Source {
  enum class Kind : uint8_t { file, command_line, saved_model };

  std::string name;
  std::string text;
  Kind kind = Kind::file;
};

// Where something was written. Lines and columns count from 1.
struct Mark {
  std::shared_ptr<const Source> source;
  int line = 0;
  int column = 0;

  // A saved model may come from anyone, so what it says is checked before it is acted on.
  bool is_in_saved_model() const { return source && source->kind == Source::Kind::saved_model; }
};

// One value of a parsed config: null, scalar, list or map, with an optional tag. YAML aliases and
// merges are already expanded. Each node records where it was written (its Mark), for error
// messages and for the checks on saved models. resolve() rewrites the tree, and the Loader reads
// it.
struct Node {
  enum class Kind : uint8_t { null, scalar, list, map };

  Kind kind = Kind::null;
  std::string tag;  // Without its "!".
  // A scalar's value. On a null, the reason why a !Ref led to it.
  std::string text;
  // The text to save, if it differs: {EXP} and {EXP_DIR} unexpanded, literal braces doubled.
  std::string saved_text;
  bool quoted = false;
  bool defaulted = false;  // The user did not write this argument.
  Mark mark;
  std::vector<Node> children;  // Items of a list; values of a map.
  std::string key;             // This node's key, if its parent is a map.
  Mark key_mark;

  static Node scalar(std::string text, bool quoted = false);
  static Node ref(std::string path, const Mark& mark);
  static Node list();
  static Node map(std::string tag = "");

  bool is_null() const { return kind == Kind::null; }
  bool is_scalar() const { return kind == Kind::scalar; }
  bool is_list() const { return kind == Kind::list; }
  bool is_map() const { return kind == Kind::map; }
  bool is_ref() const { return tag == "Ref"; }

  // The value under a key of a map, or at a 0-based position of a list.
  const Node* find(std::string_view name) const;
  Node* find(std::string_view name);
  // The node at a path such as "train.dev_tasks.0", without following references. The empty path
  // gives this node.
  const Node* find_path(std::string_view path) const;
  Node* find_path(std::string_view path);
  // Visits this node, whose path is `path`, and then its descendants. `visit` may change the
  // children.
  void walk(const std::string& path,
            const std::function<void(Node&, const std::string& path)>& visit);

  // The key or position of each child.
  std::vector<std::string> child_names() const;

  // Adds an entry to a map or replaces it.
  Node& set(std::string_view name, Node value);
  void erase(std::string_view name);
  // Replaces this node's value, and keeps its key.
  void become(Node value);
  // Points every mark of this subtree at one place.
  void move_marks_to(const Mark& place);

  size_t count_nodes() const;
  // For messages: "a list", "!Vocab", "'abc'".
  std::string summary() const;
};

// "train" and "batcher" give "train.batcher"; the root's path is empty.
std::string join_path(std::string_view parent, std::string_view name);

}  // namespace xtrain
