#pragma once

#include "xtrain/data/sentence_reader.h"
#include "xtrain/nn/growth.h"
#include "xtrain/nn/packing.h"
#include "xtrain/text/label_set.h"

namespace xtrain {

// A parser's labels: those of root arcs, and those of the others. In a treebank that has the label
// `root`, it stands on all root arcs and nowhere else.
struct Relations {
  // Whether a parser can learn from a sentence in which only some words have heads.
  enum class Trees : uint8_t { partial, whole };

  Relations(const SentenceReader& reader, Trees trees, Context& context);

  // The roots' labels are numbered after the others.
  Token size() const { return inner.size() + roots.size(); }
  // kUnknownLabel if the arc has no label that can be learnt.
  Token id(const Arc& arc, const Pass& pass) const;
  const std::string& label(Token id) const {
    return id < inner.size() ? inner[id] : roots[id - inner.size()];
  }
  // Whether a parser with these labels could write `value` in the column.
  bool knows(std::string_view column, std::string_view value) const;

  LabelSet inner;
  LabelSet roots;
};

// Implements Weighted::grow() for a table with the given rows for each label, the root labels last.
bool grow_relations(const Growth& growth, int64_t rows_per_inner, int64_t rows_per_root);

inline ColumnNames arc_columns() { return {"head", "deprel"}; }

}  // namespace xtrain
