#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace xtrain {

// Graphs are walked by recursion, so whatever makes one refuses to nest its nodes deeper.
constexpr size_t kMaxGraphDepth = 500;

// A rooted graph with labelled nodes and edges, such as an AMR, laid out as the tree in which it
// was written.
struct Graph {
  struct Atom {
    std::string text;       // A string keeps its quotes and escapes, and a role its colon.
    std::string alignment;  // "~e.3", or empty.
  };

  struct Edge {
    enum class Kind : uint8_t { nested, reentrant, constant };

    Atom role;  // An inverse role, such as :ARG0-of, stays one.
    Kind kind = Kind::constant;
    Atom target;      // A constant or a re-entrant variable.
    size_t node = 0;  // Where it leads, unless to a constant.
  };

  struct Node {
    Atom variable;
    Atom label;  // The node's concept (`concept` is a keyword in C++).
    std::vector<Edge> edges;
  };

  std::vector<std::string> comments;  // Each from its '#' on.
  std::vector<Node> nodes;            // In order of definition: the first is the top.

  std::optional<std::string_view> metadata(std::string_view key) const;
};

// The value of `key` in a line such as "# ::id x ::date y". That of `snt` or `tok` is running text,
// and so takes the rest of the line.
std::optional<std::string_view> find_metadata(std::string_view comment, std::string_view key);

void remove_wiki(Graph& graph);

struct Triple {
  enum class Kind : uint8_t { instance, attribute, relation };

  Kind kind;
  size_t source;
  std::string role;   // Without its colon; empty for an instance.
  std::string value;  // The concept or the constant, as written.
  size_t target = 0;  // The target node of a relation.

  bool operator==(const Triple&) const = default;
};

// Whether a role such as ARG0-of is an inverse. A few, such as consist-of, only look so.
bool is_inverse_role(std::string_view role);
// Relations with an inverse role are turned round. No triple marks the top, which is node 0.
std::vector<Triple> triples_of(const Graph& graph);

}  // namespace xtrain
