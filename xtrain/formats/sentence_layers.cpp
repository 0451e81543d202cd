// The typed layers of a Sentence, read off its table.
#include <algorithm>
#include <array>
#include <ranges>
#include <span>

#include "xtrain/base/strings.h"
#include "xtrain/formats/annotation.h"
#include "xtrain/formats/sentence.h"
#include "xtrain/formats/span_labels.h"

namespace xtrain {
namespace {

// Which words have their features annotated. In a sentence with features but no tags, all words do.
std::vector<bool> words_with_features(const Sentence& sentence) {
  std::vector<bool> annotated(sentence.size());
  bool has_tags = false;
  bool has_features = false;
  for (size_t word = 0; word < sentence.size(); ++word) {
    const auto has = [&](std::string_view name) {
      return sentence.has_column(name) && sentence.get(word, name) != kNoValue;
    };
    const bool is_tagged = std::ranges::any_of(std::array{"lemma", "upos", "xpos", "pos"}, has);
    has_tags |= is_tagged;
    has_features |= has("feats");
    annotated[word] = is_tagged || has("feats");
  }
  if (has_features && !has_tags) annotated.assign(sentence.size(), true);
  return annotated;
}

std::optional<std::string_view> unless_blank(std::string_view field) {
  return field != kNoValue ? std::optional(field) : std::nullopt;
}

void expect_no_cycle(const Sentence& sentence, const Layer<Arc>& arcs) {
  std::vector<size_t> walk_of(arcs.size() + 1);  // The first walk that came by; 0 for none.
  for (size_t start = 1; start <= arcs.size(); ++start) {
    size_t at = start;
    for (; at != 0 && walk_of[at] == 0; at = arcs[at - 1].value_or(Arc{0}).head)
      walk_of[at] = start;
    if (at == 0 || walk_of[at] != start) continue;
    throw sentence.error(sentence.words[at - 1].line,
                         fmt::format("the heads form a cycle through word {}", at));
  }
}

// "4" or "3.1"
std::optional<NodeId> parse_node_id(std::string_view text) {
  const size_t dot = text.find('.');
  const auto word = parse_number<size_t>(text.substr(0, dot));
  const auto empty =
      parse_number<size_t>(dot == std::string_view::npos ? "0" : text.substr(dot + 1));
  return word && empty ? std::optional(NodeId{*word, *empty}) : std::nullopt;
}

}  // namespace

Layer<std::string_view> Sentence::labels(std::string_view column) const {
  std::vector<bool> blank_is_a_value(size(), is_attribute(*columns, column) || column == "misc");
  if (column == "feats" && has_column(column)) blank_is_a_value = words_with_features(*this);
  Layer<std::string_view> layer(size());
  for (size_t word = 0; word < size(); ++word) {
    const std::string_view value = get(word, column);
    if (value != kNoValue || blank_is_a_value[word] ||
        (column == "lemma" && get(word, "form") == kNoValue))
      layer[word] = value;
  }
  return layer;
}

Layer<Arc> Sentence::arcs() const {
  Layer<Arc> layer(size());
  if (!has_column("head")) return layer;
  const bool has_relations = has_column("deprel");
  for (size_t word = 0; word < size(); ++word) {
    const std::string_view text = get(word, "head");
    if (text == kNoValue) continue;
    const int32_t head = parse_number<int32_t>(text).value_or(-1);
    if (head < 0 || std::cmp_greater(head, size())) {
      throw error(words[word].line,
                  fmt::format("the head '{}' is out of range: expected 0 to {}", text, size()));
    }
    layer[word] = Arc{head, has_relations ? unless_blank(get(word, "deprel")) : std::nullopt};
  }
  expect_no_cycle(*this, layer);
  return layer;
}

void Sentence::set_arc(size_t word, const Arc& arc) {
  set(word, "deprel", arc.relation.value_or(kNoValue));
  set(word, "head", std::to_string(arc.head));
}

std::vector<Span> Sentence::spans(std::string_view column) const {
  return spans_marked_by(labels(column));
}

std::optional<std::vector<EnhancedArc>> Sentence::enhanced_arcs() const {
  if (!has_column("deps")) return std::nullopt;
  const size_t deps = std::ranges::find(*columns, "deps") - columns->begin();
  std::vector<std::pair<NodeId, const Word*>> nodes;
  for (const Word& word : words) nodes.emplace_back(NodeId{nodes.size() + 1}, &word);
  for (const Aside& aside : asides) {
    if (const auto* node = std::get_if<EmptyNode>(&aside.content))
      nodes.emplace_back(node->id, &node->row);
  }
  const auto is_node = [&](NodeId id) {
    const auto empty_nodes = std::span(nodes).subspan(size());
    return id.empty == 0 ? id.word <= size()
                         : std::ranges::count(empty_nodes | std::views::keys, id) > 0;
  };
  std::vector<EnhancedArc> found;
  for (const auto& [id, row] : nodes) {
    if (row->fields[deps] == kNoValue) continue;
    for (const std::string_view arc : split(row->fields[deps], '|')) {
      const size_t colon = arc.find(':');
      const std::optional<NodeId> head = parse_node_id(arc.substr(0, colon));
      if (colon == std::string_view::npos || !head || !is_node(*head)) {
        throw error(
            row->line,
            fmt::format("expected a node and a relation in DEPS, as in 2:obj, got '{}'", arc));
      }
      found.push_back({id, *head, arc.substr(colon + 1)});
    }
  }
  return found.empty() ? std::nullopt : std::optional(found);
}

}  // namespace xtrain
