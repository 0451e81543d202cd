#include "xtrain/annotators/trees.h"
#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include "test/support/scratch.h"
#include "xtrain/annotators/arc_standard.h"
#include "xtrain/annotators/viterbi.h"
#include "xtrain/base/random.h"

namespace xtrain::test {
namespace {

using Heads = std::vector<int32_t>;

bool is_single_tree(const Heads& heads) {
  for (size_t word = 1; word <= heads.size(); ++word) {
    size_t at = word;
    for (size_t steps = 0; at != 0 && steps < heads.size(); ++steps) at = heads[at - 1];
    if (at != 0) return false;
  }
  return std::ranges::count(heads, 0) == 1;
}

bool has_crossing_arcs(const Heads& heads) {
  for (int32_t a = 1; a <= std::ssize(heads); ++a) {
    for (int32_t b = 1; b <= std::ssize(heads); ++b) {
      const auto [left, right] = std::minmax(a, heads[a - 1]);
      const auto [first, last] = std::minmax(b, heads[b - 1]);
      if (left < first && first < right && right < last) return true;
    }
  }
  return false;
}

// Every list of `size` numbers below `bound`.
void for_each_list(size_t size, int32_t bound, const std::function<void(const Heads&)>& use) {
  for (Heads list(size);;) {
    use(list);
    size_t i = 0;
    for (; i < size && ++list[i] == bound; ++i) list[i] = 0;
    if (i == size) return;
  }
}

std::vector<Heads> all_trees(int32_t words) {
  std::vector<Heads> trees;
  for_each_list(words, words + 1, [&](const Heads& heads) {
    if (is_single_tree(heads)) trees.push_back(heads);
  });
  return trees;
}

// Small whole numbers give ties, and exact sums.
std::vector<float> random_scores(size_t count, uint64_t range, Random& random) {
  std::vector<float> scores(count);
  for (float& score : scores) score = static_cast<float>(random.below(range)) - 2;
  return scores;
}

}  // namespace

TEST(TreeDecoders, EqualBruteForce) {
  Random random(1);
  for (int32_t words = 1; words <= 5; ++words) {
    const std::vector<Heads> trees = all_trees(words);
    for (int trial = 0; trial < 150; ++trial) {
      std::vector<float> scores =
          random_scores((words + 1) * (words + 1), trial % 2 == 0 ? 4 : 1000, random);
      const kernels::ConstRows rows{scores.data(), static_cast<size_t>(words + 1)};
      for (int32_t word = 1; trial % 3 == 0 && word <= words; ++word)
        scores[word * (words + 1)] *= 3;
      const auto total = [&](const Heads& heads) {
        float sum = 0;
        for (int32_t word = 1; word <= words; ++word) sum += rows[word][heads[word - 1]];
        return sum;
      };
      float best = -1e9;
      float best_projective = -1e9;
      for (const Heads& tree : trees) {
        best = std::max(best, total(tree));
        if (total(tree) > best_projective && !has_crossing_arcs(tree))
          best_projective = total(tree);
      }
      const Heads spanning = best_spanning_tree(rows, words);
      const Heads projective = best_projective_tree(rows, words);
      ASSERT_TRUE(is_single_tree(spanning) && is_single_tree(projective) &&
                  !has_crossing_arcs(projective));
      ASSERT_EQ(total(spanning), best);
      ASSERT_EQ(total(projective), best_projective);
    }
  }
}

TEST(TreeDecoders, EqualBruteForceAmongTheTreesWithGivenHeads) {
  Random random(4);
  for (int32_t words = 1; words <= 5; ++words) {
    const std::vector<Heads> trees = all_trees(words);
    for (int trial = 0; trial < 100; ++trial) {
      Heads given = trees[random.below(trees.size())];
      for (int32_t& head : given) {
        if (random.below(3) > 0)
          head = head > 0 && random.below(3) == 0 ? kAnyHeadButRoot : kAnyHead;
      }
      const std::vector<float> scores = random_scores((words + 1) * (words + 1), 100, random);
      const auto decoder = trial % 2 == 0 ? TreeDecoder::mst : TreeDecoder::eisner;
      const auto merit = [&](const Heads& heads) {
        const bool obeys = std::ranges::equal(given, heads, [](int32_t wanted, int32_t head) {
          return wanted == head || wanted == kAnyHead || (wanted == kAnyHeadButRoot && head > 0);
        });
        float sum = 0;
        for (int32_t word = 1; word <= words; ++word)
          sum += scores[(word * (words + 1)) + heads[word - 1]];
        return std::tuple(obeys, decoder == TreeDecoder::mst || !has_crossing_arcs(heads), sum);
      };
      std::vector<float> changed = scores;
      const Heads found =
          best_tree_with(given, {changed.data(), static_cast<size_t>(words + 1)}, decoder);
      ASSERT_TRUE(is_single_tree(found));
      ASSERT_EQ(merit(found), merit(std::ranges::max(trees, {}, merit)));
    }
  }
}

TEST(TreeDecoders, GiveATreeForScoresThatAreNoNumbers) {
  for (const float value : {NAN, INFINITY, -INFINITY}) {
    const std::vector<float> scores(31 * 31, value);
    EXPECT_TRUE(is_single_tree(best_spanning_tree({scores.data(), 31}, 30)));
    EXPECT_TRUE(is_single_tree(best_projective_tree({scores.data(), 31}, 30)));
  }
}

TEST(ArcStandard, OracleRebuildsEveryTreeAndSwapsOnlyWhereArcsCross) {
  for (int32_t words = 1; words <= 6; ++words) {
    for (const Heads& tree : all_trees(words)) {
      ParserState state(words);
      const std::vector<Move> moves = oracle_moves(tree);
      for (const Move move : moves) {
        ASSERT_TRUE(state.allows(move));
        state.apply(move);
      }
      ASSERT_TRUE(state.done());
      ASSERT_EQ(state.heads(), tree);
      ASSERT_EQ(std::ranges::count(moves, Move::swap) > 0, has_crossing_arcs(tree));
    }
  }
}

TEST(ArcStandard, OracleRebuildsSeveralRoots) {
  const Heads forest{0, 0, 1, 2};
  ParserState state(4);
  for (const Move move : oracle_moves(forest)) state.apply(move);
  EXPECT_EQ(state.heads(), forest);
}

TEST(ArcStandard, AnyAllowedMovesEndInOneTree) {
  Random random(2);
  for (int32_t words = 1; words < 60; ++words) {
    ParserState state(words);
    for (int moves = 0; !state.done(); ++moves) {
      ASSERT_LE(moves, 20 * (words + 1));
      auto move = words % 2 == 0 ? Move::swap : static_cast<Move>(random.below(5));
      while (!state.allows(move)) move = static_cast<Move>(random.below(5));
      state.apply(move);
    }
    EXPECT_TRUE(is_single_tree(state.heads()));
  }
}

TEST(Viterbi, EqualsBruteForce) {
  Random random(3);
  for (size_t trial = 0; trial < 100; ++trial) {
    const size_t rows = 1 + (trial % 5);
    const std::vector<float> scores = random_scores(rows * 3, 50, random);
    const std::vector<float> transitions = random_scores(16, 50, random);
    const auto total = [&](const Tokens& labels) {
      float sum = transitions[(labels.back() * 4) + 3];
      for (size_t i = 0; i < rows; ++i) {
        sum += scores[(i * 3) + labels[i]] +
               transitions[((i > 0 ? labels[i - 1] : 3) * 4) + labels[i]];
      }
      return sum;
    };
    float best = -1e9;
    for_each_list(rows, 3, [&](const Tokens& labels) { best = std::max(best, total(labels)); });
    const Tokens path = best_labels({scores.data(), 3}, rows, {transitions.data(), 4}, 3);
    EXPECT_EQ(total(path), best);
    double all = 0;
    std::vector<double> agreeing(rows);
    for_each_list(rows, 3, [&](const Tokens& labels) {
      const double weight = std::exp(static_cast<double>(total(labels) - best));
      all += weight;
      for (size_t i = 0; i < rows; ++i) agreeing[i] += labels[i] == path[i] ? weight : 0;
    });
    for (size_t i = 0; const double log_prob :
                       marginal_log_probs({scores.data(), 3}, path, {transitions.data(), 4}, 3))
      EXPECT_NEAR(log_prob, std::log(agreeing[i++] / all), 1e-6);
  }
}

}  // namespace xtrain::test
