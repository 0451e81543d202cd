#include "xtrain/amr/amr_inference.h"

#include <c10/core/GradMode.h>
#include <set>
#include "xtrain/amr/amr_readers.h"
#include "xtrain/base/signals.h"
#include "xtrain/base/strings.h"
#include "xtrain/formats/penman.h"
#include "xtrain/nn/thread_settings.h"
#include "xtrain/search/fitting_batches.h"
#include "xtrain/search/sampling_search.h"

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
  // Nested edges are noted first, since they cannot go.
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

// Alignments would speak of the graph that is being replaced.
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

void AmrInference::prepare(const InferenceModel& model, bool /*has_references*/) const {
  generator_of(model);
}

// Samples depend on a sentence's number in the whole input.
bool AmrInference::can_work_in_parts(const InferenceModel& /*model*/,
                                     const InputLines& /*input*/) const {
  return dynamic_cast<const SamplingSearch*>(strategy_.get()) == nullptr;
}

void AmrInference::check_input(const InferenceModel& model, LineSource& input) const {
  for (Record record; model.src_reader().format().read(input, record);) {
    encode_line(model.src_reader(), record.text, input.name(), record.line);
  }
}

std::vector<Graph> AmrInference::parse(const InferenceModel& model, const InputLines& block) const {
  PackedIds all;
  std::vector<Example> examples;
  for (size_t i = 0; i < block.size(); ++i) {
    block.encode(i, model.src_reader(), all, std::min(crop_, model.longest_source()),
                 crop_ <= model.longest_source() ? "crop_src_len" : "the model's positions");
    if (all[i].size() > 1) examples.emplace_back(i, all[i].size(), all[i].size());
  }
  std::vector graphs(block.size(), rebuild(std::array<std::string, 4>{
                                       "(", pointer_token(0), std::string(kEmptyConcept), ")"}));
  const Generator& generator = generator_of(model);
  const ConstrainedGenerator constrained(generator, model.trg_reader(), *constraint_, *strategy_);
  const auto parse_batch = [&](std::span<Example> members) {
    stop_if_requested();
    PackedIds sources;
    std::vector<uint64_t> indices;
    for (const Example& member : members) {
      sources.add(all, member.index);
      indices.push_back(block.first_index + member.index);
    }
    const auto found = strategy_->search({constrained, sources, {}, random_, indices});
    for (size_t i = 0; i < members.size(); ++i) {
      graphs[members[i].index] =
          graph_of(found[i][0].tokens, model.trg_reader(), generator.extra_tokens(sources, i));
    }
  };
  for (const std::span<Example> members : batcher_->cut(examples, Random())) {
    work_in_parts_that_fit(members, parse_batch, [&](const Example& example) {
      refuse_search(block.file(), block.line_number(example.index), example.src_len);
    });
  }
  return graphs;
}

void AmrInference::predict_stream(const InferenceModel& model, LineSource& input,
                                  const LineSink& output,
                                  const std::function<void()>& pause) const {
  constexpr size_t kBlockSentences = 2048;
  const InferenceScope scope;
  for (int64_t done = 0;;) {
    InputLines block{{{input.name()}}, done};
    while (block.size() < kBlockSentences && (block.size() == 0 || input.ready()) &&
           block.columns[0].read_next(input, model.src_reader(), {})) {
    }
    if (block.size() == 0) return;
    for (size_t i = 0; Graph& graph : parse(model, block)) {
      graph.comments = comments_to_keep(block.lines()[i++]);
      for (const std::string& line : write_penman(graph)) output(line);
      output("");
    }
    done += std::ssize(block);
    pause();
  }
}

}  // namespace xtrain
