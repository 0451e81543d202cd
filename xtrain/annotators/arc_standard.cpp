#include "xtrain/annotators/arc_standard.h"

#include <algorithm>
#include <numeric>
#include <optional>

namespace xtrain {
namespace {

// The place of each word in an order in which the tree has no crossing arcs.
std::vector<int32_t> projective_order(std::span<const int32_t> heads) {
  const auto words = static_cast<int32_t>(heads.size());
  std::vector<std::vector<int32_t>> families(words + 1);  // Each word among its children.
  families[0].push_back(0);
  for (int32_t word = 1; word <= words; ++word) {
    families[word].push_back(word);
    families[heads[word - 1]].push_back(word);
  }
  std::vector<int32_t> places(words + 1);
  std::vector<std::pair<int32_t, size_t>> open{{0, 0}};
  for (int32_t place = 0; !open.empty();) {
    const int32_t head = open.back().first;
    if (const size_t next = open.back().second++; next == families[head].size()) {
      open.pop_back();
    } else if (families[head][next] == head) {
      places[head] = place++;
    } else {
      open.emplace_back(families[head][next], 0);
    }
  }
  return places;
}

class GoldWalk {
 public:
  explicit GoldWalk(std::span<const int32_t> heads)
      : state(static_cast<int32_t>(heads.size())), heads_(heads), missing_(heads.size() + 1) {
    for (const int32_t head : heads) ++missing_[head];
  }

  // An arc to a word that has all its children, if there is one to make.
  std::optional<Move> ready_arc() const {
    const int32_t top = state.stack(0);
    const int32_t second = state.stack(1);
    if (second == ParserState::kNoWord) return std::nullopt;
    if (second > 0 && heads_[second - 1] == top && missing_[second] == 0) return Move::left;
    if (heads_[top - 1] != second || missing_[top] > 0) return std::nullopt;
    return second == 0 ? Move::root : Move::right;
  }

  void apply(Move move) {
    if (const int32_t child = state.apply(move); child > 0) --missing_[heads_[child - 1]];
  }

  ParserState state;

 private:
  std::span<const int32_t> heads_;
  std::vector<int32_t> missing_;
};

// For each word, the root of its maximal projective component: the subtree built without any swap.
std::vector<int32_t> projective_pieces(std::span<const int32_t> heads) {
  GoldWalk walk(heads);
  while (walk.ready_arc() || walk.state.allows(Move::shift)) {
    walk.apply(walk.ready_arc().value_or(Move::shift));
  }
  const std::vector<int32_t> found = walk.state.heads();
  std::vector<int32_t> tops(heads.size() + 1);
  std::iota(tops.begin(), tops.end(), 0);
  for (int32_t& top : tops) {
    while (top > 0 && found[top - 1] != ParserState::kNoWord) top = found[top - 1];
  }
  return tops;
}

}  // namespace

ParserState::ParserState(int32_t words) : words_(words + 1), buffer_(words) {
  std::iota(buffer_.rbegin(), buffer_.rend(), 1);
}

bool ParserState::allows(Move move) const {
  constexpr size_t kMostSwapsPerWord = 8;
  if (move == Move::shift) return !buffer_.empty();
  if (move == Move::root) return buffer_.empty() && stack_.size() == 2;
  if (stack_.size() < 3) return false;
  return move != Move::swap || (stack(1) < stack(0) && swaps_ < kMostSwapsPerWord * words_.size());
}

int32_t ParserState::apply(Move move) {
  if (move == Move::shift) {
    stack_.push_back(buffer_.back());
    buffer_.pop_back();
    return kNoWord;
  }
  const auto leaving = stack_.end() - (move == Move::swap || move == Move::left ? 2 : 1);
  const int32_t word = *leaving;
  stack_.erase(leaving);
  if (move == Move::swap) {
    buffer_.push_back(word);
    ++swaps_;
    return kNoWord;
  }
  Word& head = words_[words_[word].head = stack(0)];
  if (word > stack(0)) {
    head.rightmost = std::max(head.rightmost, word);
  } else if (head.leftmost == kNoWord || word < head.leftmost) {
    head.leftmost = word;
  }
  return word;
}

std::array<int32_t, ParserState::kFocusSize> ParserState::focus() const {
  const Word& top = words_[stack(0)];
  const Word second = stack(1) == kNoWord ? Word{} : words_[stack(1)];
  return {stack(0),     stack(1),      stack(2),        buffer(0),
          top.leftmost, top.rightmost, second.leftmost, second.rightmost};
}

std::vector<int32_t> ParserState::heads() const {
  std::vector<int32_t> found;
  for (const Word& word : std::span(words_).subspan(1)) found.push_back(word.head);
  return found;
}

std::vector<Move> oracle_moves(std::span<const int32_t> heads) {
  const std::vector<int32_t> places = projective_order(heads);
  const std::vector<int32_t> pieces = projective_pieces(heads);
  std::vector<Move> moves;
  for (GoldWalk walk(heads); !walk.state.done(); walk.apply(moves.back())) {
    const int32_t top = walk.state.stack(0);
    const int32_t second = walk.state.stack(1);
    const int32_t next = walk.state.buffer(0);
    const bool must_swap = second > 0 && places[top] < places[second] &&
                           (next == ParserState::kNoWord || pieces[top] != pieces[next]);
    moves.push_back(walk.ready_arc().value_or(must_swap ? Move::swap : Move::shift));
  }
  return moves;
}

}  // namespace xtrain
