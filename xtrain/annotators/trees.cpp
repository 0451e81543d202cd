#include "xtrain/annotators/trees.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

namespace xtrain {
namespace {

constexpr double kNoArc = -std::numeric_limits<double>::infinity();
constexpr float kBound = 1e6;

// An arc's score, clamped and never NaN, so that even a diverged model gives a tree.
double arc_score(kernels::ConstRows scores, int32_t dependent, int32_t head) {
  const float score = scores[dependent][head];
  return std::isnan(score) ? -kBound : std::clamp(score, -kBound, kBound);
}

// The state of Chu-Liu-Edmonds. A group is a word, or a cycle of groups that has been contracted.
class Contraction {
 public:
  Contraction(kernels::ConstRows scores, int32_t words) : words_(words), groups_(words + 1) {
    // Root arcs get a penalty so large that the best tree has exactly one (Stanojević and Cohen,
    // 2021).
    double largest = 1;
    for (int32_t word = 1; word <= words; ++word) {
      for (int32_t head = 0; head <= words; ++head) {
        groups_[word].entries.push_back({arc_score(scores, word, head), word, head});
        largest = std::max(largest, std::abs(groups_[word].entries.back().score));
      }
    }
    for (int32_t word = 1; word <= words; ++word) {
      groups_[word].entries[0].score -= 4 * largest * words;
    }
    outermost_.resize(words + 1);
    std::iota(outermost_.begin(), outermost_.end(), 0);
    groups_[0].rooted = true;
  }

  std::vector<int32_t> solve() {
    for (int32_t word = 1; word <= words_; ++word) walk_to_root(outermost_[word]);
    // The arc into a cycle displaces the cycle's own arc into the same member.
    for (auto cycle = static_cast<int32_t>(groups_.size()) - 1; cycle > words_; --cycle) {
      int32_t member = groups_[cycle].chosen.dependent;
      while (groups_[member].within != cycle) member = groups_[member].within;
      groups_[member].chosen = groups_[cycle].chosen;
    }
    std::vector<int32_t> heads;
    for (int32_t word = 1; word <= words_; ++word) heads.push_back(groups_[word].chosen.head);
    return heads;
  }

 private:
  struct Arc {
    double score = kNoArc;
    int32_t dependent = 0;
    int32_t head = 0;
  };
  struct Group {
    std::vector<Arc> entries;  // The best incoming arc from each word.
    Arc chosen;
    int32_t within = 0;
    bool rooted = false;
  };

  void walk_to_root(int32_t at) {
    std::vector<int32_t> path;
    while (!groups_[at].rooted) {
      if (const auto repeated = std::ranges::find(path, at); repeated != path.end()) {
        at = contract({repeated, path.end()});
        path.erase(repeated, path.end());
      }
      path.push_back(at);
      Group& group = groups_[at];
      for (const Arc& arc : group.entries) {
        if (outermost_[arc.head] != at && arc.score > group.chosen.score) group.chosen = arc;
      }
      at = outermost_[group.chosen.head];
    }
    for (const int32_t group : path) groups_[group].rooted = true;
  }

  int32_t contract(const std::vector<int32_t>& members) {
    const auto id = static_cast<int32_t>(groups_.size());
    Group cycle{std::vector<Arc>(words_ + 1)};
    for (const int32_t member : members) {
      groups_[member].within = id;
      for (Arc arc : std::exchange(groups_[member].entries, {})) {
        arc.score -= groups_[member].chosen.score;
        if (arc.score > cycle.entries[arc.head].score) cycle.entries[arc.head] = arc;
      }
    }
    for (int32_t& group : outermost_) group = groups_[group].within == id ? id : group;
    groups_.push_back(std::move(cycle));
    return id;
  }

  int32_t words_;
  std::vector<Group> groups_;
  std::vector<int32_t> outermost_;  // The outermost group that holds each word.
};

// The chart of Eisner's algorithm. A span is indexed by its head and its other end, on either side.
class EisnerChart {
 public:
  EisnerChart(kernels::ConstRows scores, int32_t words)
      : side_(words + 1),
        complete_(side_ * side_),
        complete_by_end_(side_ * side_),
        incomplete_(side_ * side_),
        heads_(words) {
    for (int32_t width = 1; width < words; ++width) {
      for (int32_t left = 1, right = left + width; right <= words; ++left, ++right) {
        const double halves = best_joint(left, right).score;
        incomplete_[at(left, right)] = halves + arc_score(scores, right, left);
        incomplete_[at(right, left)] = halves + arc_score(scores, left, right);
        for (const auto& [head, end] : {std::pair(left, right), std::pair(right, left)}) {
          complete_by_end_[at(end, head)] = complete_[at(head, end)] = best_child(head, end).score;
        }
      }
    }
    const Choice root = best_among(1, words, [&](int32_t word) {
      return complete_[at(word, 1)] + complete_[at(word, words)] + arc_score(scores, word, 0);
    });
    unfold({{root.place, 1}, {root.place, words}});
  }

  const std::vector<int32_t>& heads() const { return heads_; }

 private:
  struct Choice {
    double score;
    int32_t place;
  };

  size_t at(int32_t row, int32_t column) const { return (row * side_) + column; }

  template <class Score>
  static Choice best_among(int32_t first, int32_t last, const Score& score_of) {
    Choice best{kNoArc, first};
    for (int32_t place = first; place <= last; ++place) {
      if (const double score = score_of(place); score > best.score) best = {score, place};
    }
    return best;
  }
  // The best split under an arc between two words, as the last word that belongs to `left`.
  Choice best_joint(int32_t left, int32_t right) const {
    return best_among(left, right - 1, [&](int32_t last) {
      return complete_[at(left, last)] + complete_[at(right, last + 1)];
    });
  }
  // The head's farthest child in a complete span.
  Choice best_child(int32_t head, int32_t end) const {
    return best_among(std::min(head + 1, end), std::max(head - 1, end), [&](int32_t child) {
      return incomplete_[at(head, child)] + complete_by_end_[at(end, child)];
    });
  }

  void unfold(std::vector<std::pair<int32_t, int32_t>> spans) {
    while (!spans.empty()) {
      const auto [head, end] = spans.back();
      spans.pop_back();
      if (head == end) continue;
      const int32_t child = best_child(head, end).place;
      heads_[child - 1] = head;
      const auto [left, right] = std::minmax(head, child);
      const int32_t joint = best_joint(left, right).place;
      spans.insert(spans.end(), {{child, end}, {left, joint}, {right, joint + 1}});
    }
  }

  size_t side_;
  std::vector<double> complete_;
  std::vector<double> complete_by_end_;  // Its transpose, so that every loop runs along rows.
  std::vector<double> incomplete_;
  std::vector<int32_t> heads_;
};

}  // namespace

std::vector<int32_t> best_spanning_tree(kernels::ConstRows scores, int32_t words) {
  return Contraction(scores, words).solve();
}

std::vector<int32_t> best_projective_tree(kernels::ConstRows scores, int32_t words) {
  return words > 0 ? EisnerChart(scores, words).heads() : std::vector<int32_t>();
}

std::vector<int32_t> best_tree_with(std::span<const int32_t> given, kernels::Rows scores,
                                    TreeDecoder decoder) {
  const auto words = static_cast<int32_t>(given.size());
  const auto allows = [](int32_t wanted, int32_t head) {
    return wanted == kAnyHead || wanted == head || (wanted == kAnyHeadButRoot && head > 0);
  };
  for (int32_t word = 1; word <= words; ++word) {
    const int32_t wanted = given[word - 1];
    if (wanted == kAnyHead) continue;
    for (int32_t head = 0; head <= words; ++head) {
      // Where every open word is barred from the root, one of them gives way, and no given arc.
      if (!allows(wanted, head)) scores[word][head] = wanted < 0 ? -kBound / 2 : -kBound;
    }
    if (wanted >= 0) scores[word][wanted] = 0;
  }
  const kernels::ConstRows barred{scores.data, scores.stride};
  if (decoder == TreeDecoder::eisner) {
    std::vector<int32_t> heads = best_projective_tree(barred, words);
    if (std::ranges::equal(given, heads, allows)) return heads;
  }
  return best_spanning_tree(barred, words);
}

}  // namespace xtrain
