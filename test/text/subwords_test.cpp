#include "xtrain/text/subwords.h"

#include <cmath>
#include <map>

#include "test/support/scratch.h"
#include "xtrain/text/subword_sampler.h"

namespace xtrain::test {
namespace {

std::string learned(SubwordType type, int vocab_size = 60) {
  const std::array syllables{"ka", "to", "mi", "ren", "su", "ol"};
  Random random(1);
  std::string text;
  for (int word = 1; word <= 3000; ++word) {
    for (uint64_t i = random.below(3); i < 3; ++i) {
      text += syllables[random.below(syllables.size())];
    }
    text += word % 6 == 0 ? '\n' : ' ';
  }
  const Scratch scratch;
  return learn_subwords(std::array{scratch.write("text", text)}, {type, vocab_size});
}

// Every way to cut `text` into pieces, with the sum of their scores.
void segment_every_way(const SubwordModel& model, std::string_view text, const Tokens& so_far,
                       double score, std::map<Tokens, double>& found) {
  if (text.empty()) found[so_far] = score;
  for (size_t size = 1; size <= text.size(); ++size) {
    const std::optional<Token> id = model.find_text(text.substr(0, size));
    if (!id) continue;
    Tokens longer = so_far;
    longer.push_back(*id);
    segment_every_way(model, text.substr(size), longer, score + model.score(*id), found);
  }
}

}  // namespace

TEST(Subwords, EveryTypeIsRepeatableAndGivesTheTextBack) {
  for (const SubwordType type :
       {SubwordType::bpe, SubwordType::unigram, SubwordType::characters, SubwordType::words}) {
    const std::string bytes = learned(type, 300);
    EXPECT_TRUE(bytes == learned(type, 300));
    const SubwordModel model(bytes, "model");
    EXPECT_EQ(model.piece(kEndToken), "</s>");
    EXPECT_EQ(model.decode(model.encode("kato  mi")), "kato mi");
  }
}

TEST(Subwords, ExplainsAVocabularyThatIsTooSmall) {
  EXPECT_THAT(error_of([] { learned(SubwordType::bpe, 5); }), HasSubstr("raise vocab_size"));
}

TEST(SubwordSampler, DrawsUnigramSegmentationsByTheirProbability) {
  constexpr double kAlpha = 0.2;
  constexpr int kDraws = 4000;
  const SubwordModel model(learned(SubwordType::unigram), "model");
  std::map<Tokens, double> scores;
  segment_every_way(model, "▁katomi", {}, 0, scores);
  ASSERT_GT(scores.size(), 4);

  for (const int best : {-1, 3}) {
    std::vector<std::pair<Tokens, double>> ranked(scores.begin(), scores.end());
    std::ranges::sort(ranked, std::greater(), &std::pair<Tokens, double>::second);
    if (best > 0) ranked.resize(best);
    double total = 0;
    for (const auto& [ids, score] : ranked) total += std::exp(kAlpha * score);

    const SubwordSampler sampler(model, kAlpha, best);
    Random random(2);
    std::map<Tokens, double> shares;
    for (int i = 0; i < kDraws; ++i) {
      shares[sampler.resample(model.encode("katomi"), random)] += 1.0 / kDraws;
    }
    for (const auto& [ids, score] : ranked) {
      EXPECT_NEAR(shares[ids], std::exp(kAlpha * score) / total, 0.03);
    }
  }
}

TEST(SubwordSampler, BpeDropoutRunsFromSentencepiecesOwnToCharacters) {
  const SubwordModel model(learned(SubwordType::bpe), "model");
  const std::string text = "katoren sumiol kaka";
  const Tokens ids = model.encode(text);
  Random random(3);
  EXPECT_EQ(SubwordSampler(model, 0, -1).resample(ids, random), ids);
  EXPECT_EQ(SubwordSampler(model, 1, -1).resample(ids, random).size(), text.size() + 1);
  EXPECT_EQ(model.decode(SubwordSampler(model, 0.3, -1).resample(ids, random)), text);
}

}  // namespace xtrain::test
