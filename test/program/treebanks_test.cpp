#include "test/support/toy_treebank.h"
#include "xtrain/base/strings.h"
#include "xtrain/formats/confidence.h"
#include "xtrain/formats/conllu.h"
#include "xtrain/text/regex.h"

// What `xtrain new` writes for annotated files, and the work of someone who builds a treebank.
namespace xtrain::test {
namespace {

using Layers = ToyTreebank::Layer;

// Writes m.yaml, and trains a smaller network for a number of updates that does not depend on this
// machine.
Outcome train_new(const Scratch& folder, const Strings& arguments, int updates) {
  const Outcome written =
      Program(folder.path(),
              {.arguments = Strings{"new"} + arguments + Strings{"-o", "m.yaml", "--threads", "1"},
               .environment = {"XDG_CACHE_HOME=" + folder.path().string()}})
          .wait();
  EXPECT_THAT(written, exits(0));
  Strings settings{fmt::format("train.tasks.0.run_for_steps={}", updates),
                   "train.tasks.0.dev_every=1000000", "exp_global.dropout=0.1",
                   "train.trainer.alpha=0.01",
                   "model.encoder.transducer=!BiLSTMSeqTransducer {hidden_dim: 32}"};
  if (arguments[0] != "constituency")
    settings.emplace_back("model.segmenter.transducer=!BiLSTMSeqTransducer {hidden_dim: 16}");
  const Outcome run = xtrain(folder, Strings{"m.yaml", "--threads", "1"} + set(settings));
  EXPECT_THAT(run, exits(0));
  return {run.status, written.out + run.out, run.err};
}

Outcome predict_new(const Scratch& folder, const std::string& input, const Strings& options = {}) {
  return xtrain(folder, Strings{"predict", "models/m.mod", "--threads", "1"} + options, input);
}

// Trained once. Half the arcs are open, and a related treebank calls its subjects otherwise.
const Scratch& half_finished_treebank() {
  static const Scratch kFolder;
  [[maybe_unused]] static const Outcome kRun = [] {
    std::string partial;
    const std::string whole = ToyTreebank::draw(80, 1);
    for (Random random(1); const std::string_view line : split(whole, '\n'))
      partial += without_columns(line, random.below(2) == 0 ? std::vector<size_t>{6, 7}
                                                            : std::vector<size_t>{}) +
                 "\n";
    kFolder.write("train", partial);
    kFolder.write("dev", ToyTreebank::draw(20, 2));
    kFolder.write("xx_other-ud-train.conllu",
                  replace_all(ToyTreebank::draw(40, 3), "nsubj", "csubj"));
    kFolder.write("lexicon.csv", "lemma,form\nmouse,mice\n");
    return train_new(kFolder,
                     {"ud", "--train", "train", "--dev", "dev", "--related",
                      "xx_other-ud-train.conllu", "--lexicon", "lexicon.csv"},
                     150);
  }();
  return kFolder;
}

std::vector<Sentence> sentences_written(const Outcome& outcome) {
  EXPECT_THAT(outcome, exits(0));
  std::vector<Sentence> sentences;
  for (size_t begin = 0, end = 0; (end = outcome.out.find("\n\n", begin)) != std::string::npos;
       begin = end + 2)
    sentences.push_back(parse_conll(std::string_view(outcome.out).substr(begin, end - begin)));
  return sentences;
}

// The sentence "The dogs visited New York ." with these as each word's UPOS, HEAD and DEPREL.
std::string with_given(const std::array<std::string, 6>& given) {
  std::string text;
  for (size_t i = 0; const char* form : {"The", "dogs", "visited", "New", "York", "."}) {
    const std::vector<std::string_view> own = split(given.at(i), ' ');
    text += fmt::format("{}\t{}\t_\t{}\t_\t_\t{}\t{}\t_\t_\n", ++i, form, own[0], own[1], own[2]);
  }
  return text + "\n";
}

}  // namespace

TEST(Treebank, GetsAFastPipelineOnRequest) {
  const Scratch folder;
  folder.write("train", ToyTreebank::draw(80, 1));
  folder.write("dev", ToyTreebank::draw(20, 2));
  train_new(folder, {"ud", "--fast", "--train", "train", "--dev", "dev"}, 150);
  EXPECT_THAT(folder.read("m.yaml"), Not(testing::ContainsRegex("CharacterEmbedder|Lemmatizer")));
  const std::vector<size_t> misc{9};
  EXPECT_EQ(without_columns(folder.read("models/m.dev.hyp"), misc),
            without_columns(folder.read("dev"), misc));
  EXPECT_THAT(xtrain(folder, {"new", "ner", "--fast", "--train", "train", "-o", "n.yaml"}),
              exits(2, "--fast is for ud"));
}

TEST(Treebank, IsLearntFromHalfItsArcsAndFromRawText) {
  const Scratch& folder = half_finished_treebank();
  const std::vector<size_t> misc{9};
  EXPECT_EQ(without_columns(folder.read("models/m.dev.hyp"), misc),
            without_columns(folder.read("dev"), misc));
  EXPECT_THAT(predict_new(folder, "The mice visited New York.").out, HasSubstr("\tmice\tmouse\t"));
  EXPECT_THAT(predict_new(folder, "Jo's dogs watched.").out,
              HasSubstr("1-2\tJo's\t_\t_\t_\t_\t_\t_\t_\t_\n1\tJo\t"));
}

TEST(Treebank, FollowsTheConventionsOfTheOneThatIsNamed) {
  const Scratch& folder = half_finished_treebank();
  const std::string text = "Bo's cat watched.";
  EXPECT_THAT(predict_new(folder, text).out, HasSubstr("\tnsubj\t"));
  EXPECT_THAT(predict_new(folder, text, {"--treebank", "xx_other"}).out, HasSubstr("\tcsubj\t"));
  EXPECT_THAT(predict_new(folder, text, {"--treebank", "xx"}), exits(2, "it has xx_other"));
}

TEST(Treebank, KeepsWhatIsGivenAndFillsInTheRest) {
  const Scratch& folder = half_finished_treebank();
  const std::string input = with_given({"X 5 mine", "_ _ _", "_ _ _", "_ _ dep", "_ 2 _", "_ _ _"});
  const Sentence kept =
      sentences_written(predict_new(folder, input, {"--keep-given", "--confidence"})).at(0);
  EXPECT_THAT(heads_of(kept), ElementsAre(5, 3, 0, 5, 2, 3));
  EXPECT_EQ(kept.get(0, "upos"), "X");
  EXPECT_EQ(kept.get(0, "deprel"), "mine");
  EXPECT_EQ(kept.get(1, "deprel"), "nsubj");
  EXPECT_EQ(kept.get(3, "deprel"), "dep");
  EXPECT_EQ(confidence_of(kept, 0), 1);
  EXPECT_THAT(heads_of(sentences_written(predict_new(folder, input)).at(0)),
              ElementsAre(2, 3, 0, 5, 3, 3));

  const std::string open = "_ _ _";
  EXPECT_THAT(
      predict_new(folder, with_given({"_ 0 _", open, "_ 0 _", open, open, open}), {"--keep-given"}),
      exits(2, ":3: words 1 and 3 are both given as the root"));
  EXPECT_THAT(
      predict_new(folder, with_given({"_ 2 _", "_ 1 _", open, open, open, open}), {"--keep-given"}),
      exits(2, "cycle"));
}

TEST(Treebank, ListsTheLeastCertainSentenceFirst) {
  const std::vector<Sentence> sorted = sentences_written(
      predict_new(half_finished_treebank(), "Bo's cat watched.\n\nof of York A visited The\n",
                  {"--least-certain-first"}));
  ASSERT_GE(sorted.size(), 2);
  EXPECT_EQ(sorted.back().comment("sent_id"), "1");
  EXPECT_LT(confidence_of(sorted[0]).value(), confidence_of(sorted.back()).value());
}

TEST(Treebank, RangesOverTheWholeFile) {
  EXPECT_THAT(
      predict_new(half_finished_treebank(), "\nBo's cat watched.\r\n\r\nA  cat", {"--token-ranges"})
          .out,
      AllOf(HasSubstr(R"(SpacesBefore=\n|TokenRange=1:5)"),
            HasSubstr(R"(TokenRange=17:18|SpacesAfter=\n\n)"),
            HasSubstr(R"(TokenRange=20:21|SpacesAfter=\s\s)")));
}

TEST(New, FindsNestedEntitiesInRawText) {
  const Scratch folder;
  const Regex other_lines(R"((?m)^(#|\d+-).*\n)");
  std::string columns;
  const std::string treebank =
      other_lines.replace_all(ToyTreebank::draw(60, 1, Layers::nested), "");
  for (const std::string_view line : split(treebank, '\n')) {
    const std::vector<std::string_view> fields = split(line, '\t');
    columns += fields.size() > 1 ? fmt::format("{} {}\n", fields[1], fields[4]) : "\n";
  }
  folder.write("train", columns);
  EXPECT_THAT(train_new(folder, {"ner", "--train", "train"}, 120).out,
              AllOf(HasSubstr("a tagger of nested spans"), HasSubstr("LOC")));
  const auto answer =
      nlohmann::json::parse(predict_new(folder, "The cat  visited New York.", {"--json"}).out);
  Strings entities;
  for (const nlohmann::json& entity : answer.at("sentences").at(0).at("entities"))
    entities.push_back(fmt::format("{} {}:{}", entity["type"].get<std::string>(),
                                   entity["start"].dump(), entity["end"].dump()));
  EXPECT_THAT(entities, testing::UnorderedElementsAre("NP 0:7", "NP 17:25", "LOC 17:25"));
}

TEST(New, ParsesIntoBrackets) {
  const Scratch folder;
  folder.write("train", ToyTreebank::draw(60, 1, Layers::phrases));
  EXPECT_THAT(train_new(folder, {"constituency", "--train", "train"}, 80).out, HasSubstr("100.00"));
  EXPECT_EQ(predict_new(folder, "Bo 's cat watched .\n").out,
            "(S (NP (PER (PROPN Bo)) (PART 's) (NOUN cat)) (VERB watched) (PUNCT .))\n");
  EXPECT_THAT(predict_new(folder, "Bo\n", {"--keep-given"}),
              exits(2, "cannot keep given annotation"));
}

TEST(New, NamesTheFaultInAnAnnotatedFile) {
  const Scratch folder;
  const auto refusal = [&](const std::string& task, const std::string& text) {
    folder.write("train", text);
    return xtrain(folder, {"new", task, "--train", "train", "-o", "m.yaml"});
  };
  EXPECT_THAT(refusal("ud", ToyTreebank::draw(1, 1) + "1\tword\n"), exits(2, "train:1"));
  EXPECT_THAT(refusal("ud", ToyTreebank::draw(3, 1)), exits(2, "3 sentences to train on"));
  folder.write("train", ToyTreebank::draw(20, 1));
  folder.write("unimorph.tsv", "ev\tevde\tN\nev\tevler\tN\nil\tilde\tN\nil\tiller\tN\n");
  EXPECT_THAT(xtrain(folder, {"new", "ud", "--train", "train", "--lexicon", "unimorph.tsv", "-o",
                              "m.yaml"}),
              exits(2, "unimorph.tsv#2,1,3"));
  EXPECT_THAT(refusal("ner", "a N\nb V\n"), exits(2, "marks no entities"));
  EXPECT_THAT(refusal("constituency", "(S (N a))\n(S (N b)\n(S (N c))\n"), exits(2, "train:2"));
}

}  // namespace xtrain::test
