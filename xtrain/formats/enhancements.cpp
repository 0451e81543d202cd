#include "xtrain/formats/enhancements.h"

#include <fmt/ranges.h>
#include <algorithm>
#include <array>
#include "xtrain/base/strings.h"
#include "xtrain/text/unicode.h"

namespace xtrain {
namespace {

constexpr std::string_view kOwnRelation = "=";
// In order of preference. Of several such function words, a slot takes the last; with "+" all, and
// with "-" the first.
constexpr std::array<std::string_view, 7> kLabelSlots{"{case}",  "{mark}",  "{cc}",   "{Case}",
                                                      "{case+}", "{mark+}", "{case-}"};

std::string_view without_subtype(std::string_view relation) {
  return relation.substr(0, relation.find(':'));
}

// A label has only small letters, or those of scripts without case, and their marks.
bool may_stand_in_label(std::string_view word) {
  return !word.empty() && std::ranges::all_of(to_characters(word), [](char32_t one) {
    return (major_category(one) == 'L' && lower_case(one) == one) || major_category(one) == 'M';
  });
}

}  // namespace

std::optional<BasicTree> BasicTree::of(const Sentence& sentence) {
  BasicTree tree(sentence);
  tree.children_.resize(sentence.size() + 1);
  for (const std::optional<Arc>& arc : sentence.arcs()) {
    if (!arc || !arc->relation) return std::nullopt;
    tree.children_[arc->head].push_back(tree.size() + 1);
    tree.heads_.push_back(arc->head);
    tree.relations_.push_back(*arc->relation);
  }
  return tree;
}

std::string_view BasicTree::get(int32_t word, std::string_view column) const {
  return word == 0 ? kNoValue : sentence_->get(word - 1, column);
}

std::vector<int32_t> BasicTree::markers(int32_t word, std::string_view relation) const {
  std::vector<int32_t> lenders{word};
  if (without_subtype(relations_[word]) == "conj") {
    // "A, B and C" has its conjunction on C, and "in A and B" its preposition on A.
    for (const int32_t sibling : children_[heads_[word]]) {
      if (relation == "cc" && sibling > word && relations_[sibling] == relations_[word])
        lenders.push_back(sibling);
    }
    if (relation != "cc") lenders.push_back(heads_[word]);
  }
  std::vector<int32_t> found;
  for (size_t i = 0; i < lenders.size() && found.empty(); ++i) {
    for (const int32_t child : children_[lenders[i]]) {
      if (relations_[child] == relation) found.push_back(child);
    }
  }
  return found;
}

// The later words of a fixed expression, such as "because of", count as they are spelt.
std::string BasicTree::spell_markers(const std::vector<int32_t>& words) const {
  std::vector<std::string> parts;
  for (const int32_t word : words) {
    const auto is_fixed = [&](int32_t child) { return relations_[child] == "fixed"; };
    const bool takes_form = get(word, "lemma") == kNoValue;
    parts.push_back(to_lower(get(word, takes_form ? "form" : "lemma")));
    for (const int32_t child : children_[word]) {
      if (is_fixed(child)) parts.push_back(to_lower(get(child, "form")));
    }
  }
  return std::ranges::all_of(parts, may_stand_in_label) ? fmt::to_string(fmt::join(parts, "_"))
                                                        : "";
}

std::string BasicTree::filler(int32_t word, std::string_view slot) const {
  if (slot == "{Case}") {
    const std::string value = to_lower(find_attribute(get(word, "feats"), "Case"));
    return may_stand_in_label(value) ? value : "";
  }
  const std::vector<int32_t> words = markers(word, slot.substr(1, slot.find_first_of("+-}") - 1));
  if (slot.ends_with("+}") || words.empty()) return spell_markers(words);
  return spell_markers({slot.ends_with("-}") ? words.front() : words.back()});
}

std::string BasicTree::pattern_of(int32_t word, std::string_view label) const {
  const std::string_view own = relations_[word];
  const bool is_own = label == own || label.starts_with(std::string(own) + ":");
  const size_t base = is_own ? own.size() : without_subtype(label).size();
  std::string pattern(is_own ? kOwnRelation : label.substr(0, base));
  if (base == label.size()) return pattern;
  for (const std::string_view part : split(label.substr(base + 1), ':')) {
    const auto* slot = std::ranges::find(kLabelSlots, part,
                                         [&](std::string_view one) { return filler(word, one); });
    pattern.append(":").append(slot != kLabelSlots.end() ? *slot : part);
  }
  return pattern;
}

std::string BasicTree::label_from(int32_t word, std::string_view pattern) const {
  std::vector<std::string> parts;
  for (const std::string_view part : split(pattern, ':')) {
    const bool is_slot = std::ranges::count(kLabelSlots, part) > 0;
    parts.push_back(is_slot ? filler(word, part)
                            : std::string(part == kOwnRelation ? relations_[word] : part));
  }
  std::erase(parts, "");
  return fmt::to_string(fmt::join(parts, ":"));
}

std::vector<TreePath> paths_from(const BasicTree& tree, int32_t word,
                                 const std::function<bool(const TreePath&)>& may_go_on) {
  std::vector<TreePath> paths{{"", {word}}};
  for (size_t i = 0; i < paths.size(); ++i) {
    if (i > 0 && !may_go_on(paths[i])) continue;
    const TreePath path = paths[i];
    const auto step = [&](std::string_view arrow, int32_t lower, int32_t next) {
      if (std::ranges::count(path.words, next) > 0) return;
      TreePath& longer = paths.emplace_back(path);
      longer.steps.append(arrow).append(tree.relation(lower));
      longer.words.push_back(next);
    };
    const int32_t last = path.words.back();
    if (last == 0) continue;
    step("↑", last, tree.head(last));
    for (const int32_t child : tree.children(last)) step("↓", child, child);
  }
  paths.erase(paths.begin());
  return paths;
}

void connect_graph(std::vector<EnhancedHeads>& graph, const BasicTree& tree) {
  std::vector<std::vector<int32_t>> dependents(graph.size() + 1);
  for (int32_t word = 1; word <= tree.size(); ++word) {
    for (const auto& [head, label] : graph[word - 1]) dependents[head].push_back(word);
  }
  std::vector<bool> reached(graph.size() + 1);
  const auto reach = [&](int32_t start) {
    for (std::vector<int32_t> open{start}; !open.empty();) {
      const int32_t word = open.back();
      open.pop_back();
      if (reached[word]) continue;
      reached[word] = true;
      open.insert(open.end(), dependents[word].begin(), dependents[word].end());
    }
  };
  reach(0);
  // From the top down, so that a word's basic head has been reached before it.
  std::vector<int32_t> order = tree.children(0);
  for (size_t i = 0; i < order.size(); ++i) {
    const int32_t word = order[i];
    order.insert(order.end(), tree.children(word).begin(), tree.children(word).end());
    if (reached[word]) continue;
    graph[word - 1].emplace_back(tree.head(word), tree.relation(word));
    reach(word);
  }
}

std::string deps_field(EnhancedHeads heads) {
  std::ranges::sort(heads);
  std::string field;
  for (const auto& [head, label] : heads)
    field += fmt::format("{}{}:{}", field.empty() ? "" : "|", head, label);
  return field;
}

}  // namespace xtrain
