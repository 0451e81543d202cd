#include "xtrain/transducer/edit_aligner.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>

#include <ranges>
#include "xtrain/base/error.h"
#include "xtrain/base/signals.h"
#include "xtrain/base/strings.h"
#include "xtrain/text/label_set.h"

namespace xtrain {
namespace {

constexpr int kEditRounds = 8;
constexpr size_t kMostEditPairs = 3000;
constexpr size_t kLongestEditPair = 80;  // The probability of a longer one could underflow.

// Weighs against copying a letter of the source that merely happens to be in an affix.
constexpr double kResumedCopying = 0.01;

// A state of the lattice is a place in each word, and one of these for the last action.
enum LastAction : uint8_t { kSkipped, kCopied, kWritten, kLastActions };

// Stands for every action, or for every symbol written, in a key of the counts.
constexpr Token kAnyEdit = (1 << 21) - 1;

uint64_t edit_key(Token symbol, Token before, Token action) {
  const auto bits = [](Token id) { return static_cast<uint64_t>(id & kAnyEdit); };
  return (bits(symbol) << 42) | (bits(before) << 21) | bits(action);
}

}  // namespace

struct EditAligner::Edge {
  size_t from;
  size_t to;
  Token symbol;
  Token before;
  Token action;
  double probability;
};

// The counts after this very action are smoothed by those after any written symbol.
double EditAligner::probability(Token symbol, Token before, Token action) const {
  const auto smoothed = [&](Token context, double prior) {
    const auto count_of = [&](Token own) {
      const auto found = counts_.find(edit_key(symbol, context, own));
      return found != counts_.end() ? found->second : 0;
    };
    return (count_of(action) + prior) / (count_of(kAnyEdit) + 1);
  };
  const double prior = action <= kCopy ? 0.3 : 0.01;
  return smoothed(before, before <= kCopy ? prior : smoothed(kAnyEdit, prior));
}

void EditAligner::count(Token symbol, Token before, Token action, double amount) {
  for (const Token own : {action, kAnyEdit}) {
    counts_[edit_key(symbol, before, own)] += amount;
    if (before > kCopy) counts_[edit_key(symbol, kAnyEdit, own)] += amount;
  }
}

// The edges are in the order of their first states, and the last one leads to the final state.
std::vector<EditAligner::Edge> EditAligner::lattice_of(const SymbolPair& pair) const {
  const auto& [source, target] = pair;
  const bool copies = copying_ == Copying::on;
  const auto state = [&](size_t read, size_t written, int last) {
    return (((read * (target.size() + 1)) + written) * kLastActions) + last;
  };
  std::vector<Edge> edges;
  for (size_t i = 0; i <= source.size(); ++i) {
    const bool at_end = i == source.size();
    // Where symbols are copied, affixes and not the stem's letters are what must be told apart.
    const Token symbol = at_end ? kEndToken : copies ? 0 : source[i];
    for (size_t j = 0; j <= target.size(); ++j) {
      for (const LastAction last : {kSkipped, kCopied, kWritten}) {
        if ((last == kWritten && j == 0) || (last == kCopied && !copies)) continue;
        const Token before = last == kWritten ? target[j - 1] : last == kCopied ? kCopy : kSkip;
        const auto add = [&](size_t to, Token action) {
          edges.push_back(
              {state(i, j, last), to, symbol, before, action, probability(symbol, before, action)});
          if (action == kCopy && last != kCopied && i > 0)
            edges.back().probability *= kResumedCopying;
        };
        // A replaced stretch is always skipped first and written afterwards.
        if (!at_end && (!copies || last != kWritten)) add(state(i + 1, j, kSkipped), kSkip);
        if (j == target.size()) {
          if (at_end) add(state(i, j, kLastActions), kStop);
          continue;
        }
        if (copies && !at_end && source[i] == target[j]) add(state(i + 1, j + 1, kCopied), kCopy);
        add(state(i, j + 1, kWritten), target[j]);
      }
    }
  }
  return edges;
}

void EditAligner::count_expected_edits(const SymbolPair& pair, EditAligner& next) const {
  const std::vector<Edge> edges = lattice_of(pair);
  std::vector<double> forward(edges.back().to + 1);
  std::vector<double> backward(forward.size());
  forward[0] = 1;
  for (const Edge& edge : edges) forward[edge.to] += forward[edge.from] * edge.probability;
  if (!std::isnormal(forward.back())) return;
  backward.back() = 1 / forward.back();
  for (const Edge& edge : std::views::reverse(edges)) {
    const double onwards = edge.probability * backward[edge.to];
    backward[edge.from] += onwards;
    constexpr double kNegligible = 1e-4;
    if (const double share = forward[edge.from] * onwards; share > kNegligible)
      next.count(edge.symbol, edge.before, edge.action, share);
  }
}

EditAligner EditAligner::learn(std::span<const SymbolPair> pairs, Copying copying) {
  EditAligner aligner(copying);
  const size_t count = std::min(pairs.size(), kMostEditPairs);
  for (int round = 0; round < kEditRounds; ++round) {
    stop_if_requested();
    EditAligner next(copying);
    for (size_t i = 0; i < count; ++i) {
      const SymbolPair& pair = pairs[i * pairs.size() / count];
      if (pair.source.size() + pair.target.size() <= kLongestEditPair)
        aligner.count_expected_edits(pair, next);
    }
    aligner = std::move(next);
  }
  return aligner;
}

Tokens EditAligner::align(const SymbolPair& pair) const {
  const std::vector<Edge> edges = lattice_of(pair);
  std::vector<double> best(edges.back().to + 1, -std::numeric_limits<double>::infinity());
  std::vector<const Edge*> arrival(best.size());
  best[0] = 0;
  for (const Edge& edge : edges) {
    const double score = best[edge.from] + std::log(edge.probability);
    if (score <= best[edge.to]) continue;
    best[edge.to] = score;
    arrival[edge.to] = &edge;
  }
  Tokens script;
  for (const Edge* edge = arrival.back(); edge != nullptr; edge = arrival[edge->from])
    script.push_back(edge->action);
  std::ranges::reverse(script);
  return script;
}

// A line for each count: its key, a space, and its amount.
std::string EditAligner::text() const {
  std::string text;
  for (const auto& [key, amount] : std::map(counts_.begin(), counts_.end()))
    text += fmt::format("{} {:.4g}\n", key, amount);
  return text;
}

EditAligner::EditAligner(std::string_view text, Copying copying) : copying_(copying) {
  for (const std::string& line : kept_lines(text)) {
    const std::vector<std::string_view> fields = split(line, ' ');
    const auto key = parse_number<uint64_t>(fields.front());
    const auto amount = parse_number<double>(fields.back());
    if (fields.size() != 2 || !key || !amount || !std::isfinite(*amount) || *amount < 0)
      throw InputError("the model's counts of edits are damaged");
    counts_[*key] = *amount;
  }
}

}  // namespace xtrain
