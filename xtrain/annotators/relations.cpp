#include "xtrain/annotators/relations.h"

#include "xtrain/formats/conllu.h"

namespace xtrain {
namespace {

std::vector<std::string> learn_relations(const SentenceReader& reader, bool at_root,
                                         const std::string& path) {
  LabelSet::Counts counts;
  bool has_trees = false;
  reader.for_each_training_sentence([&](const Sentence& sentence) {
    for (size_t word = 0; const int32_t head : heads_of(sentence)) {
      has_trees = true;
      const std::string_view label = sentence.get(word++, "deprel");
      if ((head == 0) == at_root) ++counts[std::string(label)];
    }
  });
  if (!has_trees)
    throw InputError("{} has nothing to learn: its reader's train_files have no heads", path);
  if (at_root && counts.contains("root")) return {"root"};
  counts.erase("root");
  return counts.empty() ? std::vector<std::string>{"dep"} : LabelSet::by_frequency(counts);
}

}  // namespace

Relations::Relations(const SentenceReader& reader, Context& context)
    : inner(context, "relations", [&] { return learn_relations(reader, false, context.path()); }),
      roots(context, "root_relations",
            [&] { return learn_relations(reader, true, context.path()); }) {}

Token Relations::id(std::string_view label, bool at_root, const Pass& pass) const {
  const LabelSet& labels = at_root ? roots : inner;
  const Token own = pass.is_training() ? labels.id_to_learn(label) : labels.id(label);
  return own != kUnknownLabel && at_root ? inner.size() + own : own;
}

void set_arc(Sentence& sentence, size_t word, int32_t head, std::string_view label) {
  sentence.set(word, "head", std::to_string(head));
  sentence.set(word, "deprel", label);
}

}  // namespace xtrain
