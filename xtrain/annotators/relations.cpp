#include "xtrain/annotators/relations.h"

#include <algorithm>
#include "xtrain/base/strings.h"

namespace xtrain {
namespace {

std::vector<std::string> learn_relations(const SentenceReader& reader, Relations::Trees trees,
                                         bool at_root, const Context& context) {
  LabelSet::Counts counts;
  bool has_heads = false;
  const bool whole = trees == Relations::Trees::whole;
  reader.for_each_training_sentence([&](const Sentence& sentence) {
    const Layer<Arc> arcs = sentence.arcs();
    if (whole && std::ranges::count(arcs, std::optional<Arc>()) > 0) return;
    for (const std::optional<Arc>& arc : arcs) {
      if (!arc) continue;
      has_heads = true;
      if ((arc->head == 0) == at_root && arc->relation) ++counts[std::string(*arc->relation)];
    }
  });
  if (at_root && counts.contains("root")) return {"root"};
  counts.erase("root");
  if (!counts.empty() || context.has_saved_weights()) return LabelSet::by_frequency(counts);
  if (has_heads) return {at_root ? "root" : "dep"};
  throw InputError("{} has nothing to learn: its reader's train_files have no {}", context.path(),
                   whole ? "sentence in which every word has a head" : "heads");
}

}  // namespace

Relations::Relations(const SentenceReader& reader, Trees trees, Context& context)
    : inner(context, "relations", [&] { return learn_relations(reader, trees, false, context); }),
      roots(context, "root_relations",
            [&] { return learn_relations(reader, trees, true, context); }) {}

// Only a model of revision 1 can have the label "_".
Token Relations::id(const Arc& arc, const Pass& pass) const {
  const bool at_root = arc.head == 0;
  const std::string_view label = arc.relation.value_or(kNoValue);
  const LabelSet& labels = at_root ? roots : inner;
  const Token own =
      pass.is_training() && arc.relation ? labels.id_to_learn(label) : labels.id(label);
  return own != kUnknownLabel && at_root ? inner.size() + own : own;
}

bool Relations::knows(std::string_view column, std::string_view value) const {
  if (column == "head") return parse_number<size_t>(value).has_value();
  return column == "deprel" &&
         (inner.id(value) != kUnknownLabel || roots.id(value) != kUnknownLabel);
}

bool grow_relations(const Growth& growth, int64_t rows_per_inner, int64_t rows_per_root) {
  const Growth::LabelCount roots = growth.count_labels("root_relations");
  const int64_t gap = growth.count_labels("relations").gained * rows_per_inner;
  return growth.new_rows() == gap + (roots.gained * rows_per_root) &&
         growth.insert_rows(growth.stored_rows() - (roots.stored * rows_per_root), gap);
}

}  // namespace xtrain
