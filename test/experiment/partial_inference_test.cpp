#include "test/support/toy.h"
#include "xtrain/config/arguments.h"
#include "xtrain/experiment/experiment_file.h"

namespace xtrain::test {
namespace {

// "beam_size max_len" of the search at `path` in the toy, whose model has a beam of 2 and a cap
// of 8.
std::string search_at(const std::string& path, const Strings& settings) {
  static const Registry kRegistry = builtin_registry();
  const Toy toy;
  const Node config =
      load_experiments(toy / "toy.yaml", {.settings = settings}, kRegistry).at(0).config;
  const Node& search = *follow_ref(config, config.find_path(path + ".search_strategy"));
  const Node* beam = search.find("beam_size");
  return (beam != nullptr ? beam->text : search.tag) + " " + search.find("max_len")->text;
}

std::string search_of_task(const std::string& arguments) {
  return search_at("evaluate.0.inference",
                   {"evaluate.0.inference=!AutoRegressiveInference {" + arguments + "}"});
}

}  // namespace

TEST(PartialInference, OfATaskKeepsTheRestOfTheModelsSearch) {
  EXPECT_EQ(search_of_task("reporter: !AttentionReporter {}"), "2 8");
  EXPECT_EQ(search_of_task("search_strategy: !BeamSearch {beam_size: 7}"), "7 8");
  EXPECT_EQ(search_of_task("search_strategy: !GreedySearch {max_len: 3}"), "GreedySearch 3");
  EXPECT_EQ(search_of_task("search_strategy: !GreedySearch {}"), "GreedySearch 8");
}

TEST(PartialInference, OfAnEnsembleKeepsTheRestOfItsFirstMembers) {
  const std::string ensemble = R"(model=!EnsembleTranslator {
      inference: !AutoRegressiveInference {search_strategy: !BeamSearch {max_len: 6}},
      models: [!Transformer {src_reader: !PlainTextReader {vocab_size: 9}, trg_reader: !Ref model.models.0.src_reader,
                             inference: !AutoRegressiveInference {search_strategy: !BeamSearch {beam_size: 3}}}]})";
  EXPECT_EQ(search_at("model.inference", {ensemble}), "3 6");
}

TEST(PartialInference, OfAModelKeepsTheRestOfItsDefault) {
  const std::string search =
      search_at("model.inference",
                {"model.inference=!AutoRegressiveInference {reporter: !AttentionReporter {}}"});
  EXPECT_THAT(search, testing::StartsWith("5 "));
  EXPECT_NE(search, "5 100");
}

}  // namespace xtrain::test
