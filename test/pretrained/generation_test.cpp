#include <cmath>

#include "test/pretrained/published.h"
#include "xtrain/pretrained/generation_config.h"
#include "xtrain/search/search_strategy.h"

namespace xtrain::test {
namespace {

TinyModel bart_with(const nlohmann::json& settings) {
  TinyModel model("bart");
  model.config.update(settings);
  return model;
}

std::vector<Hypothesis> search_with(const Published<PretrainedSeq2Seq>& model,
                                    const std::string& strategy) {
  PackedIds source;
  source.add(model->src_reader().encode("a b"));
  const auto search = build<SearchStrategy>(strategy, registry_of({register_search}));
  return search->search({*model.object, source})[0];
}

size_t output_length(const Published<PretrainedSeq2Seq>& model, const std::string& strategy) {
  return search_with(model, strategy)[0].with_end().size();
}

}  // namespace

TEST(GenerationConfig, CountsLengthsAsPythonDoes) {
  const GenerationConfig config = read_generation_config(
      R"({"min_length": 56, "max_length": 142, "num_beams": 6, "no_repeat_ngram_size": 3,
          "length_penalty": 2.0, "early_stopping": true, "forced_bos_token_id": 0,
          "pad_token_id": 9, "bad_words_ids": [[9]], "repetition_penalty": 1.2})",
      10, "m");
  // Python allows </s> once the start token and 55 others stand, and stops at 142 in all.
  EXPECT_EQ(config.min_len, 56);
  EXPECT_EQ(config.max_len, 141);
  EXPECT_EQ(config.beam_size, 6);
  EXPECT_EQ(config.forced_first, 0);
  EXPECT_THAT(config.unsupported, ElementsAre("repetition_penalty"));
  EXPECT_EQ(read_generation_config(R"({"min_new_tokens": 3, "min_length": 9})", 10, "m").min_len,
            4);
  EXPECT_FALSE(
      read_generation_config(R"({"model_type": "t5", "max_length": 20})", 10, "m").max_len);
  EXPECT_THAT(error_of([] { read_generation_config(R"({"forced_bos_token_id": 10})", 10, "m"); }),
              AllOf(HasSubstr("m: generation_config.json"), HasSubstr("from 0 to 9")));
}

TEST(PublishedRules, HoldInASearchThatStatesNone) {
  TinyModel hasty = bart_with({{"min_length", 8}});
  std::vector<float> bias(300);
  bias[2] = 50;  // Of </s>.
  hasty.weights["final_logits_bias"].bytes = bytes_of(bias);
  const Published<PretrainedSeq2Seq> model(hasty, "");
  EXPECT_EQ(output_length(model, "!GreedySearch {}"), 7);  // After the forced token.
  EXPECT_EQ(output_length(model, "!GreedySearch {min_len: 3}"), 3);
  EXPECT_LE(output_length({hasty, "generation_config: false"}, "!GreedySearch {}"), 3);
}

TEST(PublishedSearch, DecidesWhatASearchLeavesNull) {
  const Published<PretrainedSeq2Seq> model(
      bart_with({{"num_beams", 6}, {"length_penalty", 2}, {"min_length", 20}}), "");
  const auto outputs = [&](const std::string& arguments) {
    return search_with(model, fmt::format("!BeamSearch {{one_best: false, {}}}", arguments));
  };
  EXPECT_EQ(outputs("beam_size: null").size(), 6);
  EXPECT_EQ(outputs("beam_size: 4").size(), 4);

  const Hypothesis own = outputs("len_norm: !PublishedNormalization {}")[0];
  EXPECT_DOUBLE_EQ(own.score, own.log_probability / std::pow(1 + own.with_end().size(), 2));
  const Hypothesis plain = outputs("len_norm: !NoNormalization {}")[0];
  EXPECT_EQ(plain.score, plain.log_probability);
  // A short source does not cut the output below its least length.
  EXPECT_GE(outputs("max_len_ratio: 1")[0].with_end().size(), 19);

  const Published<PretrainedSeq2Seq> brief(bart_with({{"max_length", 3}}), "");
  EXPECT_EQ(output_length(brief, "!GreedySearch {max_len: null}"), 1);  // After two given tokens.
  EXPECT_EQ(output_length(brief, "!GreedySearch {min_len: 5, max_len: 5}"), 5);
}

// The outputs and scores are those of the transformers package, version 5.27, on the same files.
TEST(PublishedSearch, RunsTheBeamOfTransformers) {
  const std::map<bool, std::vector<std::pair<Tokens, double>>> expected{
      {true, {{{3, 196, 196}, -0.628241}, {{0, 196, 196}, -0.630293}, {{3, 196}, -0.753057}}},
      {false,
       {{{3, 196, 196, 73}, -0.559997},
        {{0, 196, 196, 163}, -0.563585},
        {{3, 196, 196, 163}, -0.563898}}}};
  for (const auto& [stops_early, outputs] : expected) {
    TinyModel bart = bart_with({{"num_beams", 3},
                                {"length_penalty", 2},
                                {"early_stopping", stops_early},
                                {"max_length", 12},
                                {"min_length", 4},
                                {"no_repeat_ngram_size", 2},
                                {"forced_eos_token_id", 2}});
    std::vector<float> bias(300);
    bias[1] = -50;
    bias[2] = 1.4F;
    bart.weights["final_logits_bias"].bytes = bytes_of(bias);
    const Published<PretrainedSeq2Seq> model(bart, "");
    std::vector<Hypothesis> found =
        search_with(model,
                    "!BeamSearch {one_best: false, beam_size: null, max_len: null, len_norm: "
                    "!PublishedNormalization {}}");
    ASSERT_EQ(found.size(), 3);
    for (size_t i = 0; i < 3; ++i) {
      for (Token& id : found[i].tokens) id = model->trg_reader().numbers().published(id);
      EXPECT_EQ(found[i].tokens, outputs[i].first);
      EXPECT_NEAR(found[i].score, outputs[i].second, 1e-5);
    }
  }
}

// As facebook/bart-large-cnn often does.
TEST(PublishedSearch, LetsTheForcedTokenRepeatUntilTheBanOnRepeatsStopsIt) {
  TinyModel stutterer = bart_with({{"no_repeat_ngram_size", 3}});
  std::vector<float> bias(300);
  bias[0] = 50;
  stutterer.weights["final_logits_bias"].bytes = bytes_of(bias);
  const Published<PretrainedSeq2Seq> model(stutterer, "");
  const Tokens opening{model->trg_reader().numbers().own(0)};
  PackedIds source;
  source.add(model->src_reader().encode("a b"));
  const auto first_three = [&](const std::string& search) {
    return build<SearchStrategy>(search, registry_of({register_search}))
        ->search({*model.object, source, opening})[0][0]
        .tokens;
  };
  EXPECT_THAT(first_three("!GreedySearch {max_len: 3}"),
              ElementsAre(opening[0], opening[0], Not(opening[0])));
  EXPECT_THAT(first_three("!GreedySearch {max_len: 3, no_repeat_ngram_size: 0}"),
              ElementsAre(opening[0], Not(opening[0]), testing::_));
}

TEST(PublishedSearch, ForcesTheEndAtTheLastPlace) {
  const Published<PretrainedSeq2Seq> model(
      bart_with({{"max_length", 6}, {"min_length", 6}, {"forced_eos_token_id", 2}}), "");
  EXPECT_EQ(
      search_with(
          model,
          "!BeamSearch {beam_size: 2, max_len: null, len_norm: !PublishedNormalization {}}")[0]
          .tokens.size(),
      3);
}

TEST(Bart, PredictsItsOpeningTokenUnlessThatIsForced) {
  const Published<PretrainedSeq2Seq> forced("bart");
  const Published<PretrainedSeq2Seq> free(bart_with({{"forced_bos_token_id", nullptr}}), "");
  const auto score = [](const Published<PretrainedSeq2Seq>& model) {
    Batch batch;
    batch.add(model->src_reader().encode("a b"), model->trg_reader().encode("c d"), 0);
    Pass pass = Pass::evaluation();
    return model->log_probabilities(batch, pass).item<double>();
  };
  PackedIds source;
  source.add(free->src_reader().encode("a b"));
  const Token opening = free->trg_reader().numbers().own(0);
  const auto first = free->start(source)->step(Tokens{kStartToken})[0][opening].item<double>();
  EXPECT_LT(first, -1);
  EXPECT_NEAR(score(free), first + score(forced), 1e-4);
}

TEST(Positions, CapOutputsAndCropSources) {
  for (const auto& [kind, longest] : {std::pair("bart", 23), std::pair("marian", 24)}) {
    const Published<PretrainedSeq2Seq> model(kind);
    EXPECT_EQ(output_length(model, "!BeamSearch {beam_size: 2, min_len: 100}"), longest);
    const auto predict = [&] {
      model->inference().predict(*model.object, {{{"input", {"a", repeat("a ", 30)}}}});
    };
    EXPECT_THAT(log_of(predict),
                AllOf(HasSubstr("input:2: cropped"), HasSubstr("24 (the model's positions)")));
  }
}

TEST(Marian, RefusesAPrefixThatIsNotAmongItsLanguages) {
  const auto predict = [](const std::string& tag) {
    const Published<PretrainedSeq2Seq> model("marian", fmt::format("prefix: '{}'", tag));
    model->inference().predict(*model.object, {{{"input", {"a"}}}});
  };
  EXPECT_NO_THROW(predict(">>de<<"));
  EXPECT_THAT(error_of([&] { predict(">>deu<<"); }),
              AllOf(HasSubstr("input:1"), HasSubstr("Its tags are >>de<<")));
}

TEST(SurplusTokens, AreUnknownIfAddedAndElseRefused) {
  // The tokenizer has 287 ids, of which <mask> is the last.
  const auto with_rows = [](int64_t rows) {
    TinyModel model = bart_with({{"vocab_size", rows}});
    model.weights.erase("final_logits_bias");
    TinyModel::Weights& table = model.weights["model.shared.weight"];
    table.shape[0] = rows;
    table.bytes.resize(rows * table.shape[1] * sizeof(float));
    return Published<PretrainedSeq2Seq>(model, "");
  };
  const auto model = with_rows(286);
  EXPECT_TRUE(model->src_reader().is_unknown(model->src_reader().encode("<mask>")[1]));
  EXPECT_THAT(error_of([&] { with_rows(285); }), HasSubstr("has 287 ids"));
}

TEST(PublishedWeights, OfMoreLayersThanTheConfigAreRefused) {
  for (const auto& [kind, key] : {std::pair<const char*, const char*>("bart", "decoder_layers"),
                                  {"marian", "encoder_layers"},
                                  {"t5", "num_layers"}}) {
    TinyModel model(kind);
    model.config[key] = 1;
    EXPECT_THAT(error_of([&] { const Published<PretrainedSeq2Seq> built(model, ""); }),
                HasSubstr("layers, but config.json says 1"));
  }
  TinyModel bert("bert");
  bert.config["num_hidden_layers"] = 1;
  EXPECT_THAT(error_of([&] { const Published<PretrainedEncoder> built(bert, ""); }),
              HasSubstr("its weights have 2 encoder layers"));
}

}  // namespace xtrain::test
