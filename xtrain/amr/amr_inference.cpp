#include "xtrain/amr/amr_inference.h"

#include <set>
#include "xtrain/amr/amr_readers.h"
#include "xtrain/base/strings.h"
#include "xtrain/formats/penman.h"

namespace xtrain {
namespace {

const Generator& generator_of(const InferenceModel& model) {
  if (model.copying_generator() != nullptr && GraphReader::of(model.trg_reader()) != nullptr)
    return *model.copying_generator();
  throw InputError("!AmrInference needs a translator whose target reader is an !AmrReader");
}

// A graph is a set of triples, and other tools object to one that is written twice.
void remove_repeated_triples(Graph& graph) {
  using Kind = Graph::Edge::Kind;
  std::set<std::tuple<size_t, std::string, size_t, std::string>> seen;
  // Nested edges are noted first, since they define nodes and cannot be removed.
  for (const bool nested : {true, false}) {
    for (size_t node = 0; node < graph.nodes.size(); ++node) {
      std::erase_if(graph.nodes[node].edges, [&](const Graph::Edge& edge) {
        if ((edge.kind == Kind::nested) != nested) return false;
        const std::string& role = edge.role.text;
        if (edge.kind == Kind::constant)
          return !seen.emplace(node, role, 0, edge.target.text).second;
        const bool is_new =
            is_inverse_role(role.substr(1))
                ? seen.emplace(edge.node, role.substr(0, role.rfind('-')), node, "").second
                : seen.emplace(node, role, edge.node, "").second;
        return !is_new && !nested;
      });
    }
  }
}

Graph graph_of(TokenSpan ids, const Reader& reader, std::span<const std::string> extra_tokens) {
  Graph graph = rebuild(GraphReader::of(reader)->graph_tokens(ids, extra_tokens));
  remove_repeated_triples(graph);
  return graph;
}

// A record's comments, without the alignments, which refer to the graph that is being replaced.
std::vector<std::string> comments_to_keep(std::string_view record) {
  std::vector<std::string> comments;
  for (const std::string_view line : split(record, '\n')) {
    const bool is_stale =
        !find_metadata(line, "snt") &&
        std::ranges::any_of(std::array{"alignments", "node", "edge", "root"},
                            [&](const char* key) { return find_metadata(line, key).has_value(); });
    if (trim(line).starts_with('#') && !is_stale) comments.emplace_back(trim(line));
  }
  return comments;
}

}  // namespace

AmrInference::AmrInference(const Args& args, Context& context)
    : strategy_(context.build(args.search_strategy)),
      constraint_(context.build(args.constraint)),
      batcher_(context.build(args.batcher)),
      crop_(args.crop_src_len),
      random_(context.random()) {}

// Parses sentences into graphs. Each unit of the Prediction is one sentence.
class AmrInference::Parsing final : public Prediction {
 public:
  Parsing(const AmrInference& inference, const InferenceModel& model)
      : Prediction(*inference.batcher_),
        inference_(inference),
        model_(model),
        generator_(generator_of(model)) {}

 private:
  std::vector<Example> plan() override {
    sources_ = {};
    std::vector<Example> units;
    for (size_t i = 0; i < inputs().size(); ++i) {
      encode(i, model_.src_reader(), sources_, inference_.crop_, model_.longest_source());
      if (sources_.length(i) > 1) {
        units.emplace_back(i, sources_.length(i), sources_.length(i));
      } else {
        answer(i,
               rebuild(std::array<std::string, 4>{"(", pointer_token(0), std::string(kEmptyConcept),
                                                  ")"}),
               {});
      }
    }
    return units;
  }

  void predict(std::span<const Example> batch) override {
    const auto [sources, indices] = gather(sources_, batch);
    const ConstrainedGenerator constrained(generator_, model_.trg_reader(), *inference_.constraint_,
                                           *inference_.strategy_);
    const SearchResults found =
        inference_.strategy_->search({constrained, sources, {}, inference_.random_, indices});
    for (size_t i = 0; i < batch.size(); ++i) {
      const Hypothesis& best = found[i][0];
      answer(batch[i].index,
             graph_of(best.tokens, model_.trg_reader(), generator_.extra_tokens(sources, i)),
             best.log_probability);
    }
  }

  void answer(size_t input, Graph graph, std::optional<double> score) {
    graph.comments = comments_to_keep(inputs().text(input).text);
    result(input).candidates = {{std::move(graph), score}};
  }

  const AmrInference& inference_;
  const InferenceModel& model_;
  const Generator& generator_;
  PackedIds sources_;
};

std::unique_ptr<Prediction> AmrInference::start(const InferenceModel& model,
                                                const PredictionOptions& /*options*/) const {
  return std::make_unique<Parsing>(*this, model);
}

}  // namespace xtrain
