#pragma once

#include "xtrain/data/sentence_reader.h"
#include "xtrain/nn/packing.h"
#include "xtrain/text/label_set.h"

namespace xtrain {

// A parser's labels: those of root arcs, and those of the others. In a treebank that has the label
// `root`, it stands on all root arcs and nowhere else.
struct Relations {
  Relations(const SentenceReader& reader, Context& context);

  // The roots' labels are numbered after the others.
  Token size() const { return inner.size() + roots.size(); }
  Token id(std::string_view label, bool at_root, const Pass& pass) const;
  const std::string& label(Token id) const {
    return id < inner.size() ? inner[id] : roots[id - inner.size()];
  }

  LabelSet inner;
  LabelSet roots;
};

void set_arc(Sentence& sentence, size_t word, int32_t head, std::string_view label);

}  // namespace xtrain
