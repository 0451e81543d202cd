#include <cmath>
#include <set>

#include "test/search/random_model.h"
#include "test/support/building.h"
#include "test/support/scratch.h"
#include "test/support/tensors.h"
#include "xtrain/search/search_strategy.h"

namespace xtrain::test {
namespace {

std::vector<std::vector<Hypothesis>> search(const std::string& strategy,
                                            const std::vector<Tokens>& sources,
                                            const RandomModel& model = RandomModel(),
                                            const Tokens& blank_tokens = {}) {
  static const Registry kRegistry = registry_of({register_search});
  PackedIds packed;
  for (const Tokens& source : sources) packed.add(source);
  return build<SearchStrategy>(strategy, kRegistry)->search({model, packed, blank_tokens});
}

std::vector<Tokens> many_sources() {
  std::vector<Tokens> sources;
  for (Token i = 0; i < 30; ++i) sources.emplace_back(1 + (i % 4), 2 + i);
  return sources;
}

using Normalize = std::function<double(double log_probability, double length)>;

// The best score of any output of at most `room` more tokens.
double best_by_brute_force(Tokens history, double so_far, int length, int room,
                           const Normalize& normalize) {
  const Tensor next = RandomModel().log_probs(history);
  double best = length > 0 ? normalize(so_far + next[kEndToken].item<double>(), length + 1) : -1e9;
  history.emplace_back();
  for (Token token = 2; token < kWords && room > 1; ++token) {
    history.back() = token;
    best = std::max(best, best_by_brute_force(history, so_far + next[token].item<double>(),
                                              length + 1, room - 1, normalize));
  }
  return best;
}

}  // namespace

TEST(BeamSearch, OfWidthOneIsGreedy) {
  const auto greedy = search("!GreedySearch {max_len: 6}", many_sources());
  const auto beam = search("!BeamSearch {max_len: 6}", many_sources());
  for (size_t i = 0; i < greedy.size(); ++i) {
    EXPECT_EQ(beam[i][0].tokens, greedy[i][0].tokens);
    EXPECT_EQ(beam[i][0].score, greedy[i][0].score);
  }
}

TEST(BeamSearch, WhenWideEnoughFindsTheBestOutput) {
  for (const auto& [name, normalize] : std::vector<std::pair<std::string, Normalize>>{
           {"!NoNormalization {}", [](double s, double) { return s; }},
           {"!PolynomialNormalization {m: 1.5}",
            [](double s, double n) { return s / std::pow(n, 1.5); }},
           {"!PolynomialNormalization {apply_during_search: true}",
            [](double s, double n) { return s / n; }},
           {"!AdditiveNormalization {penalty: 0.9}",
            [](double s, double n) { return s + (0.9 * n); }}}) {
    for (Token word = 2; word < 8; ++word) {
      const auto found =
          search("!BeamSearch {beam_size: 200, max_len: 4, len_norm: " + name + "}", {{word}});
      EXPECT_NEAR(found[0][0].score, best_by_brute_force({word, kStartToken}, 0, 0, 4, normalize),
                  1e-6)
          << name;
    }
  }
}

TEST(BeamSearch, ListsDistinctOutputsBestFirst) {
  const auto list = search("!BeamSearch {beam_size: 4, one_best: false}", {{2}})[0];
  ASSERT_EQ(list.size(), 4);
  EXPECT_EQ(list[0].tokens, search("!BeamSearch {beam_size: 4}", {{2}})[0][0].tokens);
  for (size_t i = 1; i < list.size(); ++i) EXPECT_LT(list[i].score, list[i - 1].score);
}

TEST(Search, ASentenceIsUnaffectedByItsBatch) {
  const std::vector<Tokens> sources = many_sources();
  for (const char* strategy :
       {"!GreedySearch {max_len_ratio: 1}", "!BeamSearch {beam_size: 3, max_len_ratio: 1}"}) {
    const RandomModel wordy(-2);
    const auto together = search(strategy, sources, wordy);
    for (size_t i = 0; i < sources.size(); ++i) {
      EXPECT_EQ(together[i][0].tokens, search(strategy, {sources[i]}, wordy)[0][0].tokens);
    }
  }
}

TEST(Search, StopsAtEachSentencesOwnCap) {
  for (const char* strategy : {"!GreedySearch {max_len: 15, max_len_ratio: 2}",
                               "!BeamSearch {beam_size: 2, max_len: 15, max_len_ratio: 2}"}) {
    const auto found = search(strategy, {{2}, {2, 2, 2, 2}}, RandomModel(-50));
    EXPECT_EQ(found[0][0].tokens.size(), 12);
    EXPECT_EQ(found[1][0].tokens.size(), 15);
    EXPECT_FALSE(found[0][0].finished);
  }
}

TEST(Search, NeverGivesAnOutputThatPrintsAsNothing) {
  for (const char* strategy : {"!GreedySearch {}", "!BeamSearch {beam_size: 3}"}) {
    for (const auto& outputs : search(strategy, many_sources(), RandomModel(50), {2, 3})) {
      EXPECT_THAT(outputs[0].tokens,
                  AllOf(testing::Contains(4), Not(testing::Contains(kStartToken))));
    }
  }
}

TEST(Search, LetsASentinelAndASpaceOpenTheOutput) {
  const auto allowed_after = [](const Tokens& so_far) {
    const Tensor scores = RandomModel().log_probs({}).view({1, kWords});
    forbid_empty_output(scores, 0, so_far, 10, Tokens{2, 3});
    Tokens allowed;
    for (Token id = 0; id < kWords; ++id) {
      if (std::isfinite(scores[0][id].item<float>())) allowed.push_back(id);
    }
    return allowed;
  };
  EXPECT_EQ(allowed_after({2}), (Tokens{3, 4}));
  EXPECT_EQ(allowed_after({2, 3}), Tokens{4});
  EXPECT_EQ(allowed_after({2, 4}), (Tokens{kEndToken, 2, 3, 4}));
}

TEST(BeamSearch, WhenWideKeepsWhatSortingAllExtensionsWould) {
  constexpr size_t kWidth = 40;
  const RandomModel wordy(-50);
  std::vector<std::pair<double, Tokens>> beam{{0, {2, kStartToken}}};
  for (int step = 0; step < 6; ++step) {
    for (const auto& [so_far, history] : std::exchange(beam, {})) {
      const Tensor next = wordy.log_probs(history);
      for (Token token = 2; token < kWords; ++token)
        beam.emplace_back(so_far + next[token].item<double>(), history).second.push_back(token);
    }
    std::ranges::sort(beam, std::greater());
    beam.resize(std::min(kWidth, beam.size()));
  }
  // Ending is banned until the last step, so that no place is lost to it.
  const auto found = search("!BeamSearch {beam_size: 40, min_len: 6, max_len: 6, one_best: false}",
                            {{2}}, wordy)[0];
  ASSERT_EQ(found.size(), kWidth);
  for (size_t i = 0; i < kWidth; ++i)
    EXPECT_EQ(found[i].tokens, Tokens(beam[i].second.begin() + 2, beam[i].second.end()));
}

TEST(SamplingSearch, DrawsTheSameWhenItsBatchIsCut) {
  const std::vector<Tokens> sources{{2}, {3}, {4}};
  const auto few = search("!SamplingSearch {sample_size: 1, max_len: 9, min_len: 9}", sources);
  const auto many = search("!SamplingSearch {sample_size: 400, max_len: 9, min_len: 9}", sources);
  ASSERT_EQ(many.size(), 3);
  for (size_t i = 0; i < 3; ++i)
    EXPECT_GE(std::ranges::count(many[i], few[i][0].tokens, &Hypothesis::tokens), 1);
}

TEST(Search, KeepsToALeastLengthAndRepeatsNoNgram) {
  for (const std::string strategy :
       {"!GreedySearch {", "!BeamSearch {beam_size: 3, ", "!SamplingSearch {"}) {
    for (const auto& outputs : search(strategy + "min_len: 4}", many_sources(), RandomModel(50)))
      EXPECT_EQ(outputs[0].with_end().size(), 4) << strategy;
    for (const size_t size : {1, 2, 3}) {
      const std::string yaml = fmt::format("{}no_repeat_ngram_size: {}}}", strategy, size);
      for (const auto& outputs : search(yaml, many_sources(), RandomModel(-30))) {
        const Tokens& tokens = outputs[0].tokens;
        std::set<Tokens> ngrams;
        for (size_t i = 0; i + size <= tokens.size(); ++i)
          EXPECT_TRUE(ngrams.emplace(&tokens[i], &tokens[i] + size).second) << yaml;
        EXPECT_GE(ngrams.size(), 3) << yaml;
      }
    }
  }
}

TEST(Search, RefusesSizesPastItsLimits) {
  const auto error = [](const std::string& yaml) { return error_of([&] { search(yaml, {{2}}); }); };
  EXPECT_THAT(error("!BeamSearch {beam_size: 10001}"), HasSubstr("10000"));
  EXPECT_THAT(error("!SamplingSearch {sample_size: 10001}"), HasSubstr("10000"));
  EXPECT_THAT(error("!GreedySearch {max_len: 100001}"), HasSubstr("limit of 100000"));
  EXPECT_THAT(error("!GreedySearch {min_len: 101}"), HasSubstr("min_len is over max_len"));
  EXPECT_THAT(error("!GreedySearch {max_len: 1000000, max_len_ratio: 3}"), HasSubstr("nothing"));
}

TEST(SamplingSearch, DrawsByTheModelsProbabilities) {
  const auto samples = search("!SamplingSearch {sample_size: 3000, max_len: 1}", {{2}})[0];
  const Tensor expected =
      RandomModel().log_probs(Tokens{2, kStartToken}).narrow(0, 2, 3).softmax(0);
  for (Token token = 2; token < kWords; ++token) {
    EXPECT_NEAR(
        static_cast<double>(std::ranges::count(samples, Tokens{token}, &Hypothesis::tokens)) / 3000,
        expected[token - 2].item<double>(), 0.03);
  }
  EXPECT_TRUE(std::ranges::is_sorted(samples, std::greater(), &Hypothesis::score));
}

}  // namespace xtrain::test
