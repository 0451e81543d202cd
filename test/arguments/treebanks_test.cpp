#include "test/arguments/trials.h"
#include "test/support/toy_treebank.h"
#include "xtrain/base/strings.h"

// Arguments of what treebanks need beyond tags and arcs.
namespace xtrain::test {
namespace {

// One-word sentences, from rows of a form, a lemma and features.
std::string words_alone(const std::vector<std::array<std::string, 3>>& rows) {
  std::string text;
  for (const auto& [form, lemma, features] : rows)
    text += fmt::format("1\t{}\t{}\tNOUN\t_\t{}\t0\troot\t_\t_\n\n", form, lemma, features);
  return text;
}

Ran annotating_new_words(Trials& trials, const std::string& model) {
  return trials.add(
      {model,
       "!SimpleTrainingRegimen {src_file: trees, run_for_steps: 150, dev_every_epochs: 999, "
       "trainer: !AdamTrainer {alpha: 0.02}}",
       {R"(!DecodingEvalTask {src_file: new, hyp_file: "{EXP}.hyp"})"}});
}

}  // namespace

TEST(Tagger, PutsTogetherANewBundleOnlyOfFeatures) {
  Trials trials;
  std::vector<std::array<std::string, 3>> rows;
  for (const std::string stem : {"ev", "göz", "kedi", "süt", "il", "iş"}) {
    rows.insert(rows.end(), {{stem, stem, "Case=Nom|Number=Sing"},
                             {stem + "ler", stem, "Case=Nom|Number=Plur"},
                             {stem + "da", stem, "Case=Loc|Number=Sing"}});
  }
  trials.write("trees", words_alone(rows));
  trials.write("new", "evlerda illerda gözlerda sütlerda işlerda\n");
  for (const bool by_feature : {false, true}) {
    const Ran ran = annotating_new_words(
        trials, tagged("Tagger", {kTrees, "columns: feats, hidden_dim: 64, dropout: 0",
                                  "encoder: !NgramEmbedder {emb_dim: 32, longest: 2, dropout: 0.3}",
                                  by_feature ? "features: feats" : ""}));
    trials.then(std::to_string(by_feature), [=] {
      EXPECT_EQ(ran.read(".hyp").find("Case=Loc|Number=Plur") != std::string::npos, by_feature);
    });
  }
  trials.run();
}

TEST(Lemmatizer, EditsNewWordsUnlessALexiconOrAKnownLemmaSaysOtherwise) {
  Trials trials;
  std::vector<std::array<std::string, 3>> rows{{"mano", "mano", "_"}, {"Gatos", "Gato", "_"}};
  for (const std::string stem : {"gato", "libro", "perro", "mesa", "casa", "vino", "pato", "rana"})
    rows.push_back({stem + "s", stem, "_"});
  trials.write("trees", words_alone(rows));
  trials.write("new", "toros\nfui\nmano\n");
  trials.write("lexicon.tsv", "fui\tir\tVERB\n");
  const auto expect_lemmas = [&](const std::string& arguments, const std::string& form,
                                 const std::string& lemma) {
    const Ran ran =
        annotating_new_words(trials, on_trees("Lemmatizer", "hidden_dim: 16, " + arguments));
    trials.then(arguments, [=] {
      EXPECT_THAT(ran.read(".hyp"), HasSubstr(fmt::format("\t{}\t{}\t", form, lemma)));
    });
  };
  expect_lemmas("known_lemma_bonus: 0", "toros", "toro");
  expect_lemmas("lexicon: !Lexicon {filename: lexicon.tsv}", "fui", "ir");
  trials.run();
}

TEST(Lemmatizer, PrefersAKnownLemmaByItsBonus) {
  Trials trials;
  // Two words in three lose their s, but "lunes" is known as a lemma.
  std::vector<std::array<std::string, 3>> rows{{"L.", "lunes", "_"}};
  for (const std::string stem : {"pan", "sol", "mar", "red"})
    rows.insert(rows.end(), {{stem + "es", stem + "e", "_"},
                             {stem + "es", stem + "e", "_"},
                             {stem + "es", stem + "es", "_"}});
  trials.write("trees",
               words_alone(rows) + repeat(words_alone({rows[1], rows[4], rows[7], rows[10]}), 2));
  trials.write("new", "lunes\n");
  for (const int bonus : {0, 20}) {
    const Ran ran = annotating_new_words(
        trials, on_trees("Lemmatizer", fmt::format("hidden_dim: 8, known_lemma_bonus: {}", bonus)));
    trials.then(std::to_string(bonus), [=] {
      EXPECT_THAT(ran.read(".hyp"), HasSubstr(bonus > 0 ? "\tlunes\tlunes\t" : "\tlunes\tlune\t"));
    });
  }
  trials.run();
}

TEST(Segmenter, HasASplitterOfSuchAWidth) {
  Trials trials;
  trials.write("trees", ToyTreebank::draw(20, 1));
  const Ran ran = trials.add({tagged("Segmenter", {kTrees, "splitter_dim: 6"})});
  trials.then("shape", [=] {
    EXPECT_THAT(ran.weights()["model.editor.hidden.weight"].shape, ElementsAre(6, 6));
  });
  trials.run();
}

TEST(NgramEmbedder, KeepsSoManyNgramsOfSoManyCharacters) {
  Trials trials;
  trials.write("trees", ToyTreebank::draw(20, 1));
  const auto add = [&](const std::string& arguments) {
    return trials.add({tagger_reading(tagged("NgramEmbedder", {"emb_dim: 3", arguments}))});
  };
  const std::array runs{add("longest: 2"), add("longest: 4"), add("max_ngrams: 5")};
  trials.then("shapes", [=] {
    const auto shape = [&](size_t i) { return runs.at(i).weights()["model.encoder.ngrams"].shape; };
    EXPECT_LT(shape(0).at(0), shape(1).at(0));
    EXPECT_THAT(shape(2), ElementsAre(5 + 1, 3));
  });
  trials.run();
}

TEST(ConstituencyParser, HasItsWidthsAndKeepsFunctionTagsIfAsked) {
  Trials trials;
  trials.write("brackets", "(S (NP-SBJ-1 (N a)) (V b))\n");
  for (const bool keeps : {false, true}) {
    const Ran ran =
        trials.add({fmt::format("!ConstituencyParser {{reader: !BracketReader {{train_files: "
                                "brackets}}, encoder: !ColumnEmbedder "
                                "{{emb_dim: 8}}, span_dim: 3, label_dim: 5, function_tags: {}}}",
                                keeps)});
    trials.then(std::to_string(keeps), [=] {
      EXPECT_THAT(ran.read(".mod.data/model.chains.txt"),
                  HasSubstr(keeps ? "\tNP-SBJ\n" : "\tNP\n"));
      EXPECT_THAT(ran.weights()["model.span.weight"].shape, ElementsAre(3, 3));
      EXPECT_THAT(ran.weights()["model.label.weight"].shape, ElementsAre(2, 5));
    });
  }
  trials.run();
}

TEST(PrepareTreebank, JoinsSplitsAndNames) {
  Trials trials;
  trials.write("one", "a\n\nb\n\nc\n");
  trials.write("two", "d\n");
  trials.write("fo_oft-ud-test.conllu", "e\n");
  trials.write("brackets", "(S\n (N a))(S (N b))\n");
  trials.add({.model = translator(), .more = R"(preproc: !PreprocRunner {tasks: [
      !PrepareTreebank {train: [one, two], related: fo_oft-ud-test.conllu, dev_size: 1, folder: out},
      !PrepareTreebank {train: brackets, trees: true, dev_size: 1, folder: out2}]})"});
  trials.then("files", [&] {
    EXPECT_EQ(trials.read("out/train"), "a\n\nb\n\nd\n\n");
    EXPECT_EQ(trials.read("out/dev"), "c\n\n");
    EXPECT_EQ(trials.read("out/related"), "# treebank = fo_oft\ne\n\n");
    EXPECT_EQ(trials.read("out2/dev"), "(S (N b))\n\n");
  });
  trials.run();
}

}  // namespace xtrain::test
