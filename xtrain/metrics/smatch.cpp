#include "xtrain/metrics/smatch.h"

#include <algorithm>
#include <set>
#include "xtrain/base/strings.h"
#include "xtrain/base/threads.h"
#include "xtrain/formats/penman.h"
#include "xtrain/metrics/graph_matching/best_match.h"

namespace xtrain {
namespace {

// Matching needs memory for the square of this.
constexpr size_t kMaxSmatchTriples = 3000;
// After this many rounds the relaxation has converged, and only the solver can do more.
constexpr int kMaxSmatchRounds = 1000;

struct SmatchTotals {
  size_t found = 0;
  size_t wanted = 0;
  size_t lower = 0;
  size_t upper = 0;
  size_t open_pairs = 0;

  void operator+=(const SmatchTotals& other) {
    found += other.found;
    wanted += other.wanted;
    lower += other.lower;
    upper += other.upper;
    open_pairs += other.open_pairs;
  }

  static double ratio(double part, double whole) { return whole > 0 ? part / whole : 0; }
  double precision() const { return ratio(lower, found); }
  double recall() const { return ratio(lower, wanted); }
  double f1(size_t matches) const { return ratio(2 * matches, found + wanted); }
};

std::vector<Record> ids_of_graphs(const Document& document) {
  std::vector<Record> ids;
  LineSource source = document.source();
  for (Record record; read_graph_block(source, record);) {
    ids.push_back(
        {std::string(parse_penman(record.text).metadata("id").value_or("")), record.line});
  }
  return ids;
}

// Parsers often number their outputs anew, from 0 or 1. Such numbers name no graph of the
// reference, unless it has just the same ones.
bool is_numbered_anew(std::span<const Record> found, const std::set<std::string_view>& known) {
  const size_t first = !found.empty() && found[0].text == "0" ? 0 : 1;
  for (size_t i = 0; i < found.size(); ++i) {
    if (found[i].text != std::to_string(first + i)) return false;
  }
  return !std::ranges::all_of(found, [&](const Record& id) { return known.contains(id.text); });
}

void expect_same_order(const Document& output, const Document& reference) {
  const std::vector<Record> found = ids_of_graphs(output);
  const std::vector<Record> wanted = ids_of_graphs(reference);
  std::set<std::string_view> known;
  for (const Record& id : wanted) known.insert(id.text);
  if (is_numbered_anew(found, known)) return;
  for (size_t i = 0; i < found.size(); ++i) {
    const std::string& id = found[i].text;
    if (id.empty() || id == wanted[i].text || !known.contains(id)) continue;
    throw InputError(
        "{}:{}: the ids are in a different order than in the reference: this graph is '{}', but "
        "the one in its place at {}:{} is '{}'. Graphs are paired in order, so sort both files "
        "alike",
        output.file.string(), found[i].line, id, reference.file.string(), wanted[i].line,
        wanted[i].text);
  }
}

Score smatch_score(const SmatchTotals& totals, const SmatchEvaluator::Args& args) {
  std::string metric = "smatch", title = "Smatch";
  if (args.score != SmatchScore::all) {
    const char* part = names_of(args.score).at(static_cast<size_t>(args.score));
    metric += fmt::format("_{}", part);
    title += fmt::format(" ({})", part);
  }
  const double value = totals.f1(totals.lower);
  std::string text = fmt::format("{}: {:.2f}% (P {:.2f}%, R {:.2f}%", title, 100 * value,
                                 100 * totals.precision(), 100 * totals.recall());
  if (args.fast) {
    text += "; hill climbing only";
  } else if (totals.open_pairs > 0) {
    text +=
        fmt::format("; between {:.2f}% and {:.2f}%, with {} open at the work limit", 100 * value,
                    100 * totals.f1(totals.upper), count_of(totals.open_pairs, "pair"));
  }
  return {.metric = metric, .value = value, .text = text + ")"};
}

}  // namespace

std::vector<std::vector<Fact>> SmatchEvaluator::read_facts(const Document& document) const {
  std::vector<std::vector<Fact>> graphs;
  LineSource source = document.source();
  for (Record record; read_graph_block(source, record);) {
    at_record(document.file, record.line, [&] {
      Graph graph = parse_penman(record.text);
      if (args_.remove_wiki) remove_wiki(graph);
      if (const size_t count = triples_of(graph).size(); count > kMaxSmatchTriples) {
        throw InputError("this graph has {} triples, past Smatch's limit of {}", count,
                         kMaxSmatchTriples);
      }
      graphs.push_back(smatch_facts(std::move(graph), args_.score));
    });
  }
  return graphs;
}

Measurement SmatchEvaluator::measure_documents(const Document& output,
                                               const Document& reference) const {
  const std::vector<std::vector<Fact>> found = read_facts(output);
  const std::vector<std::vector<Fact>> wanted = read_facts(reference);
  if (found.size() != wanted.size()) {
    throw InputError("{} has {} but {} has {}; they must match graph for graph",
                     output.file.string(), count_of(found.size(), "graph"), reference.file.string(),
                     wanted.size());
  }

  expect_same_order(output, reference);

  const int work = args_.fast ? 0 : args_.work_limit;
  const MatchEffort effort{.rounds = std::min(work, kMaxSmatchRounds), .solver_nodes = work};
  std::vector<SmatchTotals> pairs(found.size());
  run_on_threads(found.size(), [&](size_t i) {
    const MatchBounds bounds = best_match({found[i], wanted[i]}, effort);
    pairs[i] = {.found = found[i].size(),
                .wanted = wanted[i].size(),
                .lower = static_cast<size_t>(bounds.lower),
                .upper = static_cast<size_t>(bounds.upper),
                .open_pairs = bounds.closed() ? 0U : 1U};
  });
  return measure_sum(std::move(pairs), {},
                     [this](const SmatchTotals& sum) { return smatch_score(sum, args_); });
}

}  // namespace xtrain
