#include "xtrain/pretrained/hub/merges.h"

#include <queue>
#include <utility>

#include "xtrain/base/strings.h"

namespace xtrain::hub {

std::pair<std::string, std::string> halves_of_merge(const Json& merge) {
  if (!merge.is_string()) return {merge.at(0), merge.at(1)};
  const auto& line = merge.get_ref<const std::string&>();
  const std::vector<std::string_view> halves = split(line, ' ');
  if (halves.size() != 2) throw Malformed("the merge '{:.80}' is not two pieces", line);
  return {std::string(halves[0]), std::string(halves[1])};
}

void Merges::add(const PieceTable& pieces, const std::pair<std::string, std::string>& halves) {
  const Token left = pieces.require(halves.first);
  const Token right = pieces.require(halves.second);
  add(left, right, pieces.require(halves.first + halves.second));
}

const Merges::Merge* Merges::merge_at(const std::vector<Symbol>& symbols, int at) const {
  if (at < 0 || symbols[at].next < 0) return nullptr;
  const auto found = merges_.find(key(symbols[at].id, symbols[symbols[at].next].id));
  return found == merges_.end() ? nullptr : &found->second;
}

void Merges::apply(TokenSpan letters, Tokens& ids) const {
  std::vector<Symbol> symbols;
  for (int at = 0; at < std::ssize(letters); ++at) symbols.push_back({letters[at], at - 1, at + 1});
  if (symbols.empty()) return;
  symbols.back().next = -1;

  using Offer = std::pair<int, int>;  // Rank and position.
  std::priority_queue<Offer, std::vector<Offer>, std::greater<>> offers;
  const auto offer = [&](int at) {
    if (const Merge* merge = merge_at(symbols, at)) offers.emplace(merge->rank, at);
  };
  for (int at = 0; at < std::ssize(symbols); ++at) offer(at);
  while (!offers.empty()) {
    const auto [rank, at] = offers.top();
    offers.pop();
    const Merge* merge = merge_at(symbols, at);
    if (merge == nullptr || merge->rank != rank) continue;
    Symbol& left = symbols[at];
    left.id = merge->result;
    left.next = std::exchange(symbols[left.next].next, -1);
    if (left.next >= 0) symbols[left.next].previous = at;
    offer(left.previous);
    offer(at);
  }
  for (int at = 0; at >= 0; at = symbols[at].next) ids.push_back(symbols[at].id);
}

void expect_plain_merges(const Json& model) {
  expect_usual(model, "dropout", 0);
  expect_usual(model, "continuing_subword_prefix", "");
  expect_usual(model, "end_of_word_suffix", "");
  expect_usual(model, "byte_fallback", false);
  expect_usual(model, "ignore_merges", false);
}

}  // namespace xtrain::hub
