#include <map>

#include "test/search/random_model.h"
#include "test/support/building.h"
#include "test/support/scratch.h"
#include "xtrain/search/controlled_search.h"
#include "xtrain/search/trail.h"
#include "xtrain/text/unicode.h"

namespace xtrain::test {
namespace {

// The ids 2, 3 and 4 are the words c, d and e.
struct LetterWords final : Tokenizer {
  Token vocab_size() const override { return kWords; }
  Tokens encode(std::string_view text) const override {
    Tokens ids;
    for (const std::string_view word : split_words(text)) ids.push_back(word[0] - 'a');
    ids.push_back(kEndToken);
    return ids;
  }
  std::string spell(TokenSpan ids) const override {
    std::string text;
    for (const Token id : ids)
      text.append(text.empty() ? "" : " ").push_back(static_cast<char>('a' + id));
    return text;
  }
  std::string decode(TokenSpan ids) const override { return spell(ids); }
  bool is_unknown(Token id) const override { return id >= kWords; }
  std::string fingerprint() const override { return ""; }
};

const LetterWords kLetterWords;

std::vector<Hypothesis> controlled(const std::string& strategy, const Tokens& source,
                                   const Requirements& required = {},
                                   const OutputControl& control = {},
                                   const RandomModel& model = RandomModel()) {
  static const Registry kRegistry = registry_of({register_search});
  PackedIds sources;
  sources.add(source);
  return controlled_search(*build<SearchStrategy>(strategy, kRegistry),
                           {.model = model,
                            .sources = sources,
                            .reader = &kLetterWords,
                            .control = &control,
                            .requirements = {&required, 1}})[0];
}

double log_probability_of(const Tokens& source, const Tokens& output) {
  Tokens history = source;
  history.push_back(kStartToken);
  double sum = 0;
  for (const Token token : output) {
    sum += RandomModel().log_probs(history)[token].item<double>();
    history.push_back(token);
  }
  return sum;
}

// The best log-probability of an output that extends `so_far` by at most `room` words.
double best_that_complies(const Tokens& source, Tokens so_far, int room,
                          const std::function<bool(const std::string&)>& complies) {
  const bool is_allowed = complies(kLetterWords.decode(so_far));
  so_far.push_back(kEndToken);
  double best = is_allowed ? log_probability_of(source, so_far) : -1e9;
  for (Token word = kEndToken + 1; word < kWords && room > 0; ++word) {
    so_far.back() = word;
    best = std::max(best, best_that_complies(source, so_far, room - 1, complies));
  }
  return best;
}

// How often each word opens an output.
std::map<Token, double> first_word_shares(const std::string& settings,
                                          const OutputControl& control = {}) {
  constexpr int kSamples = 2000;
  std::map<Token, double> shares;
  const std::string strategy =
      fmt::format("!SamplingSearch {{sample_size: {}, max_len: 1, {}}}", kSamples, settings);
  for (const Hypothesis& sample : controlled(strategy, {9}, {}, control))
    shares[sample.tokens[0]] += 1.0 / kSamples;
  return shares;
}

}  // namespace

TEST(Requirements, AWideBeamFindsTheBestOutputThatMeetsThem) {
  const Requirements required(kLetterWords, "d", {{"c e"}});
  const auto complies = [](const std::string& text) {
    return text.starts_with("d") && text.find("c e") != std::string::npos;
  };
  for (Token source = 2; source < 10; ++source) {
    // The cap grows by the three tokens that are required, and counts </s>.
    const Hypothesis found =
        controlled("!BeamSearch {beam_size: 300, max_len: 3}", {source}, required)[0];
    EXPECT_TRUE(complies(kLetterWords.decode(found.tokens)));
    EXPECT_NEAR(found.log_probability, best_that_complies({source}, {}, 5, complies), 1e-5);
  }
}

TEST(Requirements, AreMetUnderEverySearchAndRule) {
  const Requirements required(kLetterWords, "c c c", {{"e e e"}, {"d e"}, {"d"}});
  for (const char* strategy :
       {"!BeamSearch {beam_size: 3, one_best: false, max_len: 2}",
        "!MbrSearch {sample_size: 4, max_len: 9}", "!GreedySearch {no_repeat_ngram_size: 3}",
        "!SamplingSearch {max_len: 30}"}) {
    for (Token source = 2; source < 12; ++source) {
      for (const Hypothesis& found : controlled(strategy, {source}, required)) {
        EXPECT_THAT(kLetterWords.decode(found.tokens),
                    AllOf(testing::StartsWith("c c c"), HasSubstr("e e e"), HasSubstr("d e")))
            << strategy;
      }
    }
  }
  EXPECT_THAT(error_of([] { Requirements(kLetterWords, "", {{"z"}}); }),
              HasSubstr("spell the term \"z\""));
}

TEST(Sampling, FollowsTemperatureTopKAndTopP) {
  std::vector<std::pair<double, Token>> ranked;
  for (Token word = kEndToken + 1; word < kWords; ++word)
    ranked.emplace_back(log_probability_of({9}, {word}), word);
  std::ranges::sort(ranked, std::greater());
  const auto expect_shares = [&](std::map<Token, double> shares, size_t words, double temperature) {
    EXPECT_EQ(shares.size(), words);
    double total = 0;
    for (size_t i = 0; i < words; ++i) total += std::exp(ranked[i].first / temperature);
    for (size_t i = 0; i < words; ++i)
      EXPECT_NEAR(shares[ranked[i].second], std::exp(ranked[i].first / temperature) / total, 0.035);
    return std::exp(ranked[0].first / temperature) / total;
  };
  const double best_of_three = expect_shares(first_word_shares("temperature: 3"), 3, 3);
  const double best_of_two = expect_shares(first_word_shares("temperature: 3, top_k: 2"), 2, 3);
  expect_shares(first_word_shares(fmt::format("temperature: 3, top_p: {}", best_of_three - 0.01)),
                1, 3);
  expect_shares(first_word_shares(fmt::format("temperature: 3, top_p: {}", best_of_three + 0.01)),
                2, 3);
  expect_shares(first_word_shares("top_k: 1", {.sampling = Sampling{3, 2, best_of_two + 0.01}}), 2,
                3);
  expect_shares(first_word_shares("top_k: 3", {.sampling = Sampling{3, 2, best_of_two - 0.01}}), 1,
                3);
}

TEST(MbrSearch, TakesTheSampleMostLikeTheOthers) {
  // Cold samples are nearly all the greedy output, so the odd one out must lose.
  for (Token source = 2; source < 8; ++source) {
    EXPECT_EQ(controlled("!MbrSearch {sample_size: 50, temperature: 0.02}", {source})[0].tokens,
              controlled("!GreedySearch {}", {source})[0].tokens);
  }
}

TEST(NoLoops, BansAThirdTurnUnlessTheSourceRepeatsItself) {
  const RandomModel endless(-1e3);
  const auto loops = [&](const std::string& rule, const Tokens& source) {
    const Tokens output =
        controlled("!GreedySearch {max_len: 1500, " + rule + "}", source, {}, {}, endless)[0]
            .tokens;
    for (size_t period = 1; period < 10; ++period) {
      size_t run = period;
      for (size_t i = period; i < output.size(); ++i) {
        run = output[i] == output[i - period] ? run + 1 : period;
        if (run >= std::max<size_t>(8, 3 * period)) return true;
      }
    }
    return false;
  };
  EXPECT_TRUE(loops("no_loops: false", {2, 3}));
  EXPECT_FALSE(loops("no_loops: true", {2, 3}));
  EXPECT_TRUE(loops("no_loops: true", {2, 2, 2}));
}

TEST(Retrace, GivesEachTokensScoreForOutputsOfAnyLength) {
  Batch pairs;
  pairs.add(Tokens{5}, Tokens{3, kEndToken}, 0);
  pairs.add(Tokens{6}, Tokens{2, 4, 4, kEndToken}, 1);
  const std::vector<Trail> trails = retrace(RandomModel(), pairs.src, pairs.trg);
  EXPECT_NEAR(trails[0].log_probability(), log_probability_of({5}, {3, kEndToken}), 1e-5);
  EXPECT_NEAR(trails[1].scores.at(2),
              log_probability_of({6}, {2, 4, 4}) - log_probability_of({6}, {2, 4}), 1e-5);
}

}  // namespace xtrain::test
