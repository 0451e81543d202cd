#include "xtrain/metrics/smatch.h"

#include <algorithm>
#include <set>
#include "xtrain/base/log.h"
#include "xtrain/base/strings.h"
#include "xtrain/base/threads.h"
#include "xtrain/formats/penman.h"
#include "xtrain/metrics/best_match.h"

namespace xtrain {
namespace {

// Matching needs memory for the square of this.
constexpr size_t kMaxSmatchTriples = 3000;
// By then the relaxation has settled, and only the solver can do more.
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

// Parsers often number their outputs anew, so only an id that the reference has elsewhere is odd.
void warn_of_other_order(const Document& output, const Document& reference) {
  const std::vector<Record> found = ids_of_graphs(output);
  const std::vector<Record> wanted = ids_of_graphs(reference);
  std::set<std::string_view> known;
  for (const Record& id : wanted) known.insert(id.text);
  for (size_t i = 0; i < found.size(); ++i) {
    if (found[i].text.empty() || found[i].text == wanted[i].text || !known.contains(found[i].text))
      continue;
    return log::warn("{}:{}: graph {} is compared with {}, since graphs are paired in order",
                     output.file.string(), found[i].line, found[i].text, wanted[i].text);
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

  warn_of_other_order(output, reference);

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
