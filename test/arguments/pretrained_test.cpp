#include <regex>

#include "test/arguments/trials.h"
#include "test/support/tiny_models.h"

namespace xtrain::test {
namespace {

class PublishedWeights : public testing::Test {
 protected:
  struct Update {
    Ran before;
    Ran after;

    std::vector<float> change(const std::string& name) const {
      return change_of(name, before, after);
    }
  };

  PublishedWeights() {
    TinyModel("bert", 8).write(trials.path() / "bert");
    TinyModel("bart", 8).write(trials.path() / "bart");
  }

  Update of_translator(const std::string& arguments) {
    const std::string model = tagged("PretrainedSeq2Seq", {"source: bart, dropout: 0", arguments});
    return {trials.add({model}), trials.add({model, one_update()})};
  }

  Update of_encoder(const std::string& arguments) {
    const std::string model =
        tagger_reading(tagged("PretrainedEncoder", {"source: bert", arguments}));
    return {trials.add({model}), trials.add({model, one_update("src_file: trees")})};
  }

  // The weights that match keep their bytes, and all others move.
  void expect_frozen(const Update& update, const std::string& pattern) {
    trials.then(pattern, [=] {
      const std::regex frozen(pattern + "|calibration");
      const Weights after = update.after.weights();
      for (const auto& [name, weight] : update.before.weights()) {
        EXPECT_EQ(weight == after.at(name), std::regex_search(name, frozen)) << name;
      }
    });
  }

  Trials trials;
};

}  // namespace

TEST_F(PublishedWeights, OfATranslatorAreFrozenAsAsked) {
  expect_frozen(of_translator(""), "nothing");
  expect_frozen(of_translator("freeze_embeddings: true"), "model.embeddings");
  expect_frozen(of_translator("frozen_layers: 1"), "model.(embeddings|encoder.0)");
  expect_frozen(of_translator("freeze_encoder: true"), "model.(embeddings|encoder)");
  trials.run();
}

TEST_F(PublishedWeights, OfAnEncoderAreFrozenAsAsked) {
  expect_frozen(of_encoder("rate_factor: 1, freeze_embeddings: false"), "nothing");
  expect_frozen(of_encoder("rate_factor: 1"), "encoder.embeddings");
  expect_frozen(of_encoder("rate_factor: 1, frozen_layers: 1"), "encoder.(embeddings|encoder.0)");
  expect_frozen(of_encoder("freeze: true"), "encoder.(embeddings|encoder)");
  trials.run();
}

TEST_F(PublishedWeights, OfAnEncoderLearnAtTheirShareOfTheRate) {
  const Update slow = of_encoder("rate_factor: 0.5");
  const Update fast = of_encoder("rate_factor: 2");
  trials.run();
  const std::string published = "model.encoder.encoder.1.feed_forward.norm.bias";
  expect_multiple(fast.change(published), 4, slow.change(published));
  EXPECT_EQ(fast.change("model.upos.weight"), slow.change("model.upos.weight"));
}

// An adapter's upper matrix begins as zero, so its first gradient is in proportion to its scale.
TEST_F(PublishedWeights, GetAdaptersOfTheGivenRankAndScale) {
  const std::string usual = "lora_rank: 3";
  const std::string scaled = "lora_rank: 3, lora_alpha: 24";
  for (const auto& [path, twice, eight_times] :
       {std::tuple("model", of_translator(usual), of_translator(scaled)),
        std::tuple("model.encoder", of_encoder(usual), of_encoder(scaled))}) {
    const std::string name = fmt::format("{}.lora.encoder.1.feed_forward.out.up_0", path);
    trials.then(name, [name, base = twice, other = eight_times] {
      EXPECT_THAT(base.after.weights().at(name).shape, ElementsAre(8, 3));
      expect_multiple(other.change(name), 4, base.change(name));
    });
  }
  trials.run();
}

// test/hub has how a revision is found.
TEST_F(PublishedWeights, AreAskedForByRevision) {
  trials.add({"!PretrainedSeq2Seq {source: bart, revision: v2}"});
  trials.add({tagger_reading("!PretrainedEncoder {source: bert, revision: v3}")});
  EXPECT_THAT(trials.run(2).err,
              AllOf(HasSubstr("no revision 'v2'"), HasSubstr("no revision 'v3'")));
}

}  // namespace xtrain::test
