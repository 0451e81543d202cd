#include "xtrain/train/plateau.h"

#include <gtest/gtest.h>

#include <cmath>

namespace xtrain::test {
namespace {

// Each verdict is made by a Plateau that was just restored from the last one's state.
std::string verdicts(const PlateauRules& rules, const std::vector<double>& scores) {
  StateTable table;
  Plateau(rules).exchange(State::saving_to(table));
  std::string words;
  for (const double score : scores) {
    Plateau plateau(rules);
    plateau.exchange(State::restoring_from(table));
    const Verdict verdict = plateau.decide(score);
    EXPECT_EQ(plateau.stopped(), verdict == Verdict::stop);
    words += (words.empty() ? "" : " ") +
             std::string(names_of(verdict).at(static_cast<size_t>(verdict)));
    plateau.exchange(State::saving_to(table));
  }
  return words;
}

}  // namespace

TEST(Plateau, WithoutDecayNeverStops) {
  EXPECT_EQ(verdicts({}, {1, 0, 0, 0, 0, 0, 2}), "best keep keep keep keep keep best");
}

TEST(Plateau, OnlyAStrictlyBetterFiniteScoreIsBest) {
  EXPECT_EQ(verdicts({}, {NAN, -5, -5, NAN, INFINITY, -4}), "keep best keep keep keep best");
}

TEST(Plateau, StopsAtThePlateauAfterTheLastDecay) {
  EXPECT_EQ(verdicts({.lr_decay = 0.5}, {1, 0, 0, 2, 0, 0}), "best decay decay best decay stop");
  EXPECT_EQ(verdicts({.lr_decay = 0.5, .lr_decay_times = 0}, {1, 0}), "best stop");
}

TEST(Plateau, ABestOrADecayResetsThePatience) {
  EXPECT_EQ(verdicts({.lr_decay = 0.5, .patience = 2}, {1, 0, 2, 0, 0, 0, 0}),
            "best keep best keep decay keep decay");
}

TEST(Plateau, InitialPatienceHoldsUntilTheFirstDecay) {
  EXPECT_EQ(verdicts({.lr_decay = 0.5, .initial_patience = 3}, {1, 0, 2, 0, 0, 0, 0}),
            "best keep best keep keep decay decay");
}

TEST(Plateau, RestartsInPlaceOfDecaying) {
  EXPECT_EQ(verdicts({.lr_decay = 0.5, .lr_decay_times = 1, .restart_trainer = true}, {1, 0, 0}),
            "best restart stop");
}

TEST(Plateau, StopPatienceNeedsNoDecay) {
  EXPECT_EQ(verdicts({.stop_patience = 2}, {1, 0, 2, 0, 0}), "best keep best keep stop");
}

}  // namespace xtrain::test
