#include "xtrain/annotators/enhanced_parser.h"

#include <algorithm>
#include <map>
#include "xtrain/base/strings.h"
#include "xtrain/data/batch.h"
#include "xtrain/nn/device.h"
#include "xtrain/nn/op_support.h"

namespace xtrain {
namespace {

constexpr size_t kLongestPath = 4;

// The labels between words, by dependent and head. A sentence without a graph has nothing.
using WordArcs = std::map<std::pair<int32_t, int32_t>, std::string_view>;
struct EnhancedSentence {
  BasicTree tree;
  WordArcs arcs;
  std::set<int32_t> open_words;  // Those whose DEPS is not annotated.

  static std::optional<EnhancedSentence> of(const Sentence& sentence) {
    const std::optional<BasicTree> tree = BasicTree::of(sentence);
    const std::optional<std::vector<EnhancedArc>> graph = sentence.enhanced_arcs();
    if (!tree || !graph) return std::nullopt;
    EnhancedSentence found{*tree};
    for (const auto& [dependent, head, relation] : *graph) {
      if (dependent.empty == 0 && head.empty == 0)
        found.arcs.emplace(std::pair(dependent.word, head.word), relation);
    }
    for (int32_t word = 1; word <= tree->size(); ++word) {
      if (tree->get(word, "deps") == kNoValue) found.open_words.insert(word);
    }
    return found;
  }

  // The pattern of the label on a path's arc; empty if there is no such arc.
  std::string pattern_on(const TreePath& path) const {
    const auto arc = arcs.find({path.words.front(), path.words.back()});
    return arc != arcs.end() ? tree.pattern_of(path.words.front(), arc->second) : "";
  }
};

// The ways that enhanced arcs take, or the patterns of their labels.
std::vector<std::string> survey_graphs(const SentenceReader& reader, const Context& context,
                                       bool wants_patterns) {
  LabelSet::Counts counts;
  reader.for_each_training_sentence([&](const Sentence& sentence) {
    const std::optional<EnhancedSentence> gold = EnhancedSentence::of(sentence);
    if (!gold) return;
    for (const auto& [ends, label] : gold->arcs) {
      const auto [word, head] = ends;
      const bool is_basic = gold->tree.head(word) == head;
      for (const TreePath& path : paths_from(gold->tree, word, [&](const TreePath& start) {
             return !is_basic && start.words.size() <= kLongestPath;
           })) {
        if (path.words.back() == head)
          ++counts[wants_patterns ? gold->pattern_on(path) : path.steps];
      }
    }
  });
  if (counts.empty()) {
    throw InputError("{} has nothing to learn: its reader's train_files have no tree with DEPS",
                     context.path());
  }
  if (wants_patterns) counts[""] = std::numeric_limits<int64_t>::max();
  return LabelSet::by_frequency(counts, 2);
}

std::set<std::string, std::less<>> starts_of_paths(const LabelSet& paths) {
  std::set<std::string, std::less<>> starts;
  for (const std::string& path : paths.labels()) {
    for (const std::string_view arrow : {"↑", "↓"}) {
      for (size_t at = path.find(arrow, 1); at != std::string::npos; at = path.find(arrow, at + 1))
        starts.insert(path.substr(0, at));
    }
  }
  return starts;
}

void add_path_features(const BasicTree& tree, const TreePath& path, FeatureBags& bags) {
  const Feature way = Feature("path").with(path.steps);
  const int32_t dependent = path.words.front();
  // Each fact stands alone, and also with the path, so that the network has little to combine.
  const auto add = [&](Feature fact) {
    bags.add(fact);
    bags.add(way.with(fact.hash()));
  };
  add(Feature("steps").with(path.words.size()));
  add(Feature("side").with(path.words.back() > dependent).with(path.words[1] > dependent));
  add(Feature("markers").with(tree.label_from(dependent, "{case+}:{mark+}:{cc}")));
  for (size_t place = 0; place < path.words.size(); ++place) {
    const int32_t word = path.words[place];
    const bool is_head = place + 1 == path.words.size();
    if (word == 0 || (is_head && place == 1)) continue;
    const Feature role = Feature("role").with(is_head ? kLongestPath : place);
    add(role.with("relation").with(tree.relation(word)));
    add(role.with("upos").with(tree.get(word, "upos")));
    if (path.words.size() > 2 || tree.get(word, "upos") == "PRON") {
      add(role.with("lemma").with(tree.get(word, "lemma")));
      for (const std::string_view value : split(tree.get(word, "feats"), '|'))
        add(role.with("feature").with(value));
    }
    for (const int32_t child : tree.children(word)) {
      if (std::ranges::count(path.words, child) > 0) continue;
      add(role.with("child")
              .with(tree.relation(child))
              .with(find_attribute(tree.get(child, "feats"), "PronType") == "Rel"));
    }
  }
  bags.end_bag();
}

}  // namespace

EnhancedParser::EnhancedParser(const Args& args, Context& context)
    : Annotator(args.annotator, context),
      paths_(context, "paths", [&] { return survey_graphs(reader(), context, false); }),
      path_starts_(starts_of_paths(paths_)),
      patterns_(context, "patterns", [&] { return survey_graphs(reader(), context, true); }),
      features_(parameters(), context, "features", args.hidden_dim,
                [&] { return learn_features(); }),
      hidden_(Scope(parameters(), "hidden"), args.hidden_dim, args.hidden_dim),
      weight_(parameters().declare("patterns.weight", {patterns_.size(), args.hidden_dim},
                                   Init::glorot(args.hidden_dim, patterns_.size()))),
      bias_(parameters().declare("patterns.bias", {patterns_.size()}, {})) {
  parameters().allocate(context.random());
}

// The basic arc is always among them.
std::vector<TreePath> EnhancedParser::candidates(const BasicTree& tree) const {
  std::vector<TreePath> found;
  const auto may_go_on = [&](const TreePath& path) { return path_starts_.contains(path.steps); };
  for (int32_t word = 1; word <= tree.size(); ++word) {
    for (TreePath& path : paths_from(tree, word, may_go_on)) {
      if (path.words.back() == tree.head(word) || paths_.id(path.steps) != kUnknownLabel)
        found.push_back(std::move(path));
    }
  }
  return found;
}

std::vector<std::string> EnhancedParser::learn_features() const {
  constexpr size_t kMostPathFeatures = 15'000;
  FeatureCounts counts;
  reader().for_each_training_sentence([&](const Sentence& sentence) {
    const std::optional<EnhancedSentence> gold = EnhancedSentence::of(sentence);
    if (!gold) return;
    FeatureBags bags;
    for (const TreePath& path : candidates(gold->tree)) add_path_features(gold->tree, path, bags);
    counts.add_place(bags);
  });
  return counts.commonest(2, kMostPathFeatures);
}

Tensor EnhancedParser::encode(const FeatureBags& bags, const Packing& rows, Pass& pass) const {
  constexpr double kFeatureDropout = 0.05;
  const Tensor x = features_.embed(bags, rows.row_keys(), kFeatureDropout, pass);
  return ops::activate(hidden_.without_bias(x), hidden_.bias, Activation::gelu, {});
}

Tensor EnhancedParser::log_likelihoods(SentenceBatch& batch) const {
  FeatureBags bags;
  PackedIds gold;
  for (const Sentence& sentence : batch.sentences()) {
    // A first row with nothing to learn, so that no sentence is without rows.
    Tokens patterns{kUnknownLabel};
    bags.end_bag();
    if (const std::optional<EnhancedSentence> graph = EnhancedSentence::of(sentence)) {
      for (const TreePath& path : candidates(graph->tree)) {
        if (graph->open_words.contains(path.words.front())) continue;
        add_path_features(graph->tree, path, bags);
        patterns.push_back(patterns_.id(graph->pattern_on(path)));
      }
    }
    gold.add(patterns);
  }
  const Packing rows = batch.packing(gold.offsets);
  return ops::sum_by_sentence(
      ops::target_log_probs(encode(bags, rows, batch.pass()), weight_, bias_, gold.ids), rows);
}

// Only an arc from the root may be labelled root, and it may have no other label.
std::vector<EnhancedHeads> EnhancedParser::choose(const BasicTree& tree,
                                                  std::span<const TreePath> paths,
                                                  kernels::ConstRows scores) const {
  std::vector<EnhancedHeads> graph(tree.size());
  for (size_t row = 0; const TreePath& path : paths) {
    const std::span own(scores[row++], patterns_.size());
    const auto best = static_cast<Token>(std::ranges::max_element(own) - own.begin());
    const std::string label = tree.label_from(path.words.front(), patterns_[best]);
    if (!label.empty() && (label == "root") == (path.words.back() == 0))
      graph[path.words.front() - 1].emplace_back(path.words.back(), label);
  }
  connect_graph(graph, tree);
  return graph;
}

void EnhancedParser::annotate(SentenceBatch& batch) const {
  for (Sentence& sentence : batch.sentences()) {
    const std::optional<BasicTree> tree = BasicTree::of(sentence);
    if (!tree) {
      throw InputError(
          "an !EnhancedParser needs a head and a relation for every word; put a parser before it");
    }
    const std::vector<TreePath> paths = candidates(*tree);
    FeatureBags bags;
    for (const TreePath& path : paths) add_path_features(*tree, path, bags);
    const Tensor scores = to_host(
        ops::linear(encode(bags, Packing({0, std::ssize(paths)}), batch.pass()), weight_, bias_));
    for (size_t word = 0; EnhancedHeads& heads : choose(*tree, paths, ops::read_rows(scores))) {
      if (!batch.is_given(sentence, word, "deps"))
        sentence.set(word, "deps", deps_field(std::move(heads)));
      ++word;
    }
  }
}

}  // namespace xtrain
