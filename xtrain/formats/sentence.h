#pragma once

#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "xtrain/text/records.h"

namespace xtrain {

constexpr std::string_view kNoValue = "_";

using ColumnNames = std::set<std::string, std::less<>>;

// One kind of annotation, with an entry for each word. A word that is not annotated has nothing.
template <class Annotation>
using Layer = std::vector<std::optional<Annotation>>;

// A dependency arc. `head` is 0 for the root, and else a word's number from 1.
struct Arc {
  int32_t head;
  std::optional<std::string_view> relation{};

  bool operator==(const Arc&) const = default;
};

// A node of an enhanced graph. Word 3 is {3, 0}, the empty node 3.1 is {3, 1}, and the root {0, 0}.
struct NodeId {
  size_t word;
  size_t empty = 0;

  bool operator==(const NodeId&) const = default;
};

struct EnhancedArc {
  NodeId dependent;
  NodeId head;
  std::string_view relation;

  bool operator==(const EnhancedArc&) const = default;
};

// The words [begin, end), such as an entity.
struct Span {
  size_t begin;
  size_t end;
  std::string_view type;

  auto operator<=>(const Span&) const = default;
};

// A sentence of words, and whatever is annotated on them.
//
// Models and metrics read it by layers: labels(), arcs(), spans() and enhanced_arcs(). These are
// typed, and say which words are not annotated. They are views of the sentence, and last until it
// changes. Underneath, it keeps the table that it was read from, one word to a row, so that writing
// it gives back all that no model has replaced.
struct Sentence {
  using Columns = std::vector<std::string>;
  struct Word {
    std::vector<std::string> fields;
    int64_t line = 0;  // Within its record.
  };

  // The lines that are no words.
  struct Comment {
    std::string text;
  };
  struct MultiwordToken {
    size_t word_count;  // How many of the following words it covers.
    Word row;
  };
  struct EmptyNode {
    NodeId id;
    Word row;
  };
  struct Aside {
    size_t words_before;
    std::variant<Comment, MultiwordToken, EmptyNode> content;

    // Null for a comment.
    Word* row();
    const Word* row() const;
  };

  size_t size() const { return words.size(); }
  bool has_column(std::string_view name) const;

  // The values of one column. "_" means that a word is not annotated, except as the lemma of the
  // word "_", as the features of a word that is otherwise tagged, and for an attribute in MISC,
  // which a word may simply lack.
  Layer<std::string_view> labels(std::string_view column) const;
  // Each word's arc. Throws a RecordError for a head out of range or a cycle. There may be several
  // roots.
  Layer<Arc> arcs() const;
  void set_arc(size_t word, const Arc& arc);
  // The spans that a column of labels such as B-PER marks, in any scheme.
  std::vector<Span> spans(std::string_view column) const;
  // The enhanced arcs of words and empty nodes, or nothing if none is annotated. Throws a
  // RecordError.
  std::optional<std::vector<EnhancedArc>> enhanced_arcs() const;

  // One field as it is written. In a table with a `misc` column, any other name stands for an
  // attribute there: `name=value`.
  std::string_view get(size_t word, std::string_view column) const;
  void set(size_t word, std::string_view column, std::string_view value);
  // Appends a word whose other fields are "_".
  void add_word(std::string_view form);

  // What follows "# key = ", or "# key" at the end of the line.
  std::optional<std::string_view> comment(std::string_view key) const;
  // Replaces the comment with this key, or adds one after those before the first word.
  void set_comment(std::string_view key, std::string_view value);
  // An error on one of its lines, which names the sentence if that has an id.
  RecordError error(int64_t line, std::string_view cause) const;
  // Its lines in a file, without the blank one that ends it.
  std::vector<std::string> lines() const;

  std::shared_ptr<const Columns> columns;
  std::vector<Word> words{};
  std::vector<Aside> asides{};
  char separator = '\t';
  bool is_bracketed = false;  // Whether it is written as a tree in brackets, and not as a table.
};

// The label without white space of any kind at its ends, such as a stray no-break space.
std::string_view trim_label(std::string_view label);

// The value of `name` in "a=1|b=2", or "_".
std::string_view find_attribute(std::string_view attributes, std::string_view name);
// The attributes with this value for `name`; "_" removes it.
std::string with_attribute(std::string_view attributes, std::string_view name,
                           std::string_view value);

}  // namespace xtrain
