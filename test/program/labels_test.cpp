// What annotators learn from labels, what they make of text as people type it, and what is scored.
#include "test/support/toy_treebank.h"
#include "test/support/typed_words.h"
#include "xtrain/base/strings.h"
#include "xtrain/formats/conllu.h"
#include "xtrain/text/boundaries.h"
#include "xtrain/text/folding.h"
#include "xtrain/text/unicode.h"

namespace xtrain::test {
namespace {

const std::string kTinyEncoder =
    "encoder: !WordEncoder {dim: 16, transducer: !BiLSTMSeqTransducer {hidden_dim: 16}, embedders: "
    "[!ColumnEmbedder {emb_dim: 8, min_count: 1, word_dropout: 0}, !CharacterEmbedder {emb_dim: "
    "8}]}";

// A folder in which `model` learns the file `train`.
class Training : public Scratch {
 public:
  Training(const std::string& model, std::string_view train) {
    write("train", train);
    write("m.yaml", fmt::format(R"(!Experiment
name: m
exp_global: !ExpGlobal {{dropout: 0, loss_comb_method: token}}
model: {}
train: !SimpleTrainingRegimen
  src_file: train
  trainer: !AdamTrainer {{alpha: 0.03}}
  run_for_steps: 60
  dev_every_epochs: 1000
)",
                                model));
  }

  Outcome learn(const Strings& settings = {}) const {
    return xtrain(*this, Strings{"m.yaml", "--threads", "1"} + set(settings));
  }
  Outcome predict(const std::string& input, const Strings& settings = {}) const {
    return xtrain(*this, Strings{"predict", "models/m.mod", "--threads", "1"} + set(settings),
                  input);
  }
};

std::string entity_tagger(std::string_view more = "") {
  return fmt::format(
      "!Tagger {{reader: !ColumnReader {{}}, {}, columns: entity, hidden_dim: 16{}}}", kTinyEncoder,
      more);
}

std::string tabbed(std::string_view text) { return replace_all(text, " ", "\t"); }

std::vector<Sentence> sentences_in(std::string_view conllu) {
  const std::vector<std::string_view> views = split(conllu, '\n');
  const Strings lines(views.begin(), views.end());
  LineSource source("output", lines);
  std::vector<Sentence> sentences;
  for (Record record; read_block(source, record);) sentences.push_back(parse_conll(record.text));
  return sentences;
}

// The same random treebank, in plain spelling and otherwise. Only its comments show its spacing.
struct TypedTreebank {
  explicit TypedTreebank(uint64_t seed) {
    Random random(seed);
    for (int sentence = 0; sentence < 12; ++sentence) {
      std::array<std::string, 2> text;
      std::array<std::string, 2> rows;
      for (int id = 1; id <= 4; ++id) {
        const TypedWord word = draw_typed_word(random);
        const char* space = id == 4 || random.below(2) == 0 ? "" : " ";
        const char* tag = random.below(2) == 0 ? "NOUN" : "VERB";
        for (size_t way = 0; const std::string& form : {word.plain, word.other}) {
          text.at(way) += form + space;
          rows.at(way++) += tabbed(fmt::format("{0} {1} {1} {2} _ _ _ _ _ _\n", id, form, tag));
        }
      }
      for (const size_t way : {0, 1}) {
        conllu.at(way) += "# text = " + text.at(way) + "\n" + rows.at(way) + "\n";
        raw.at(way) += text.at(way) + "\n\n";
      }
    }
  }

  std::array<std::string, 2> conllu;
  std::array<std::string, 2> raw;
};

}  // namespace

TEST(Labels, ThatAreMissingTeachNothing) {
  const std::string gold = tabbed("New B-LOC\nYork E-LOC\nsleeps O\n\n");
  for (const char* crf : {"", ", crf: entity"}) {
    const Training training(entity_tagger(crf),
                            gold + repeat(tabbed("New _\nYork _\nsleeps O\n\n"), 4));
    ASSERT_THAT(training.learn(), exits(0));
    EXPECT_EQ(training.predict("New York sleeps\n").out, gold);
    // Neither half of the span can stand alone.
    EXPECT_EQ(training.predict("York\n").out, "York\tO\n\n");
  }
}

TEST(Labels, ThatAreMissingMeanOutsideInAFileWithoutO) {
  const std::string gold = tabbed("New B-LOC\nYork I-LOC\nsleeps _\n\nwe _\n\n");
  const Training training(entity_tagger(), gold);
  ASSERT_THAT(training.learn(), exits(0));
  EXPECT_EQ(training.predict("New York sleeps\nwe\n").out, gold);
}

TEST(Labels, OfAColumnThatTrainingLacksAreLeftAlone) {
  const std::string gold = tabbed("1 dogs _ NOUN _ _ _ _ _ _\n2 bark _ VERB _ _ _ _ _ _\n\n");
  const Training training(
      fmt::format("!Tagger {{reader: !ConlluReader {{}}, {}, columns: [upos, lemma]}}",
                  kTinyEncoder),
      gold);
  EXPECT_THAT(training.learn({"model.columns=lemma"}), exits(2, "has nothing to learn"));
  ASSERT_THAT(training.learn(), exits(0, "'lemma' is not annotated"));
  const std::string with_lemma = replace_all(gold, "dogs\t_", "dogs\tdog");
  EXPECT_EQ(training.predict(with_lemma).out, with_lemma);
}

TEST(Labels, OfArcsMayBeMissingToo) {
  const std::string gold = tabbed("1 dogs _ _ _ _ 2 nsubj _ _\n2 bark _ _ _ _ 0 root _ _\n\n");
  const std::string unlabelled = tabbed("1 eat _ _ _ _ 0 _ _ _\n2 fish _ _ _ _ 1 _ _ _\n\n");
  const std::string partial = tabbed("1 dogs _ _ _ _ _ _ _ _\n2 bark _ _ _ _ 0 _ _ _\n\n");
  const std::string train = gold + repeat(unlabelled + partial, 3);
  for (const char* parser : {"BiaffineParser", "TransitionParser"}) {
    const Training training(
        fmt::format("!{} {{reader: !ConlluReader {{}}, {}}}", parser, kTinyEncoder), train);
    ASSERT_THAT(training.learn(), exits(0));
    EXPECT_EQ(training.predict(partial).out, gold);
    EXPECT_THAT(training.predict(unlabelled).out, HasSubstr("fish\t_\t_\t_\t_\t1\tnsubj"));
  }
}

TEST(Labels, AndLettersThatAreNewAreLearntInFineTuning) {
  const std::string gold = tabbed("\u1ECCy\u1ECD\u0301 B-CITY\nA\u0300ti E-CITY\nsleeps O\n\n");
  for (const char* crf : {"", ", crf: entity"}) {
    const Training training(entity_tagger(crf), tabbed("New B-LOC\nYork I-LOC\nsleeps O\n\n"));
    ASSERT_THAT(training.learn(), exits(0));
    training.write("new", repeat(gold, 2));
    training.write("t.yaml",
                   "t: !LoadSerialized {filename: models/m.mod, overwrite: [{path: train.src_file, "
                   "val: new}]}");
    ASSERT_THAT(xtrain(training, {"t.yaml", "--threads", "1"}),
                exits(0, "gains 2 'entity' labels"));
    EXPECT_EQ(xtrain(training, {"predict", "models/t.mod"}, gold).out, gold);
    EXPECT_EQ(training.read("models/t.mod.data/model.entity.scheme"), "BIOES\n");
    EXPECT_THAT(training.read("models/t.mod.data/model.encoder.embedders.1.characters.txt"),
                HasSubstr("\n\u00C0\n"));
    const std::string lone = tabbed("Oslo B-LOC\nsleeps O\n\n");
    training.write("lone", lone);
    training.write("u.yaml",
                   "u: !LoadSerialized {filename: models/t.mod, overwrite: [{path: train.src_file, "
                   "val: lone}]}");
    ASSERT_THAT(xtrain(training, {"u.yaml", "--threads", "1"}), exits(0));
    EXPECT_EQ(xtrain(training, {"predict", "models/u.mod"}, "Oslo sleeps\n").out, lone);
  }
}

TEST(Labels, TellColumnsFromShortLines) {
  const std::string gold = "# about Oslo\n# O\n#rain O\n  O\nOslo B-LOC\n\n";
  const Training training(entity_tagger(), gold);
  ASSERT_THAT(training.learn(), exits(0));
  EXPECT_EQ(training.predict(gold).out, gold);
  for (const std::string& text :
       Strings{"Visit USA\n", "Ada Lovelace\nNew York\n\nHello world\n",
               repeat("cheap hotels\n", 30), repeat("hotels\n", 30) + "New York\n",
               "Hello\n\nNew York\n", "# 1 is Oslo\n", "a\tstray tab\n", "Yes .\nNo .\n"}) {
    std::string words;
    const std::string output = training.predict(text).out;
    for (const std::string_view line : split(output, '\n')) {
      if (!line.empty()) words.append(line.substr(0, line.find('\t'))).push_back(' ');
    }
    EXPECT_EQ(words,
              replace_all(replace_all(replace_all(text, "\n\n", " "), "\n", " "), "\t", " "));
  }
  EXPECT_THAT(training.predict(gold + "New York\n"), exits(2, ":7: the input began as columns"));
  const std::string plans = "Plan B\nvitamin B\nhepatitis B\n";
  EXPECT_THAT(training.predict(plans), exits(2, ":1: these lines all end in the same word"));
  EXPECT_THAT(training.predict(plans, {"model.inference.input=tokens"}).out, HasSubstr("\nB\t"));
  // Labels that the model lacks.
  for (const std::string& table :
       Strings{"Hà B-GPE\nNội I-GPE\n\n", "we X\ngo X\nhome X\n\nsleeps O\n\n",
               "Hà GPE\n\nsleeps O\n\n"}) {
    EXPECT_EQ(training.predict(table).out,
              training.predict(table, {"model.inference.input=annotated"}).out);
  }
}

TEST(TypedText, GivesTheSameTagsAndComesBackAsTyped) {
  const TypedTreebank train(1);
  const TypedTreebank test(2);
  const std::string model = fmt::format(
      "!Tagger {{reader: !ConlluReader {{}}, {}, columns: [upos, lemma], hidden_dim: 16}}",
      kTinyEncoder);
  const Training plain(model, train.conllu[0]);
  const Training other(model, train.conllu[1]);
  for (const Training* training : {&plain, &other})
    ASSERT_THAT(training->learn({"train.run_for_steps=10"}), exits(0));
  const std::string weights = "models/m.mod.data/weights.safetensors";
  EXPECT_TRUE(plain.read(weights) == other.read(weights));
  for (const auto& input : {test.conllu, test.raw}) {
    const Strings kind{input == test.raw ? "model.inference.input=tokens"
                                         : "model.inference.input=auto"};
    const std::string output = plain.predict(input[1], kind).out;
    EXPECT_EQ(folded(output, Folding::plain), plain.predict(input[0], kind).out);
    std::string text;
    for (const Sentence& sentence : sentences_in(output))
      text.append(trim(running_text(sentence))).append("\n\n");
    EXPECT_EQ(text, input == test.raw ? to_composed(test.raw[1]) : test.raw[1]);
  }
}

TEST(TypedText, IsDividedAlikeAndNeverInsideAGrapheme) {
  const TypedTreebank train(1);
  const TypedTreebank test(2);
  const std::string model =
      "!Segmenter {reader: !ConlluReader {}, emb_dim: 16, buckets: 1024, transducer: "
      "!BiLSTMSeqTransducer {hidden_dim: 16}}";
  const Training plain(model, train.conllu[0]);
  const Training other(model, train.conllu[1]);
  const Training untrained(model, train.conllu[1]);
  ASSERT_THAT(plain.learn(), exits(0));
  ASSERT_THAT(other.learn(), exits(0));
  ASSERT_THAT(untrained.learn({"train.run_for_steps=0"}), exits(0));
  const auto tokens_in = [](const std::string& conllu) {
    Strings tokens;
    for (const Sentence& sentence : sentences_in(conllu)) {
      for (const SurfaceToken& token : surface_tokens(sentence)) tokens.push_back(token.form);
    }
    return tokens;
  };
  EXPECT_GT(tokens_in(plain.predict(train.raw[1]).out).size(), 40) << "spaces alone give about 30";
  EXPECT_EQ(folded(other.predict(test.raw[1]).out, Folding::plain), plain.predict(test.raw[0]).out);
  for (const Training* training : {&other, &untrained}) {
    Strings graphemes;
    for (const std::string& token : tokens_in(training->predict(test.raw[1]).out)) {
      for (const std::string_view one : graphemes_of(token)) graphemes.emplace_back(one);
    }
    const std::string text = replace_all(replace_all(to_composed(test.raw[1]), " ", ""), "\n", "");
    EXPECT_THAT(graphemes_of(text), testing::ElementsAreArray(graphemes));
  }
}

TEST(Scores, AreOfWhatTheModelPredictsAndNothingElse) {
  const std::string gold = tabbed(
      "1 dogs dog NOUN NNS _ 2 nsubj 2:nsubj NER=O|SpaceAfter=No\n2 bark bark VERB VBP _ 0 root "
      "0:root _\n\n");
  const Training training(
      fmt::format("!BiaffineParser {{reader: !ConlluReader {{}}, {}}}", kTinyEncoder), gold);
  const auto score = [&](std::string_view metric) {
    return training.learn({fmt::format(
        "evaluate=!AccuracyEvalTask {{src_file: train, hyp_file: hyp, eval_metrics: {}}}",
        metric)});
  };
  EXPECT_THAT(score("upos"),
              exits(2, "'upos', which the model does not predict; it predicts deprel, head"));
  EXPECT_THAT(score("blex"), exits(2, "scores the column 'lemma'"));
  EXPECT_THAT(score("!SpanF1Evaluator {attribute: NER}"), exits(2, "scores the column 'NER'"));
  EXPECT_THAT(score("tokens"), exits(2, "train is divided already"));
  EXPECT_FALSE(exists(training / "models/m.mod"));
  ASSERT_THAT(score("las"), exits(0, "LAS: 100.00%"));
  EXPECT_EQ(training.read("hyp"),
            tabbed("1 dogs _ _ _ _ 2 nsubj _ SpaceAfter=No\n2 bark _ _ _ _ 0 root _ _\n\n"));
  EXPECT_EQ(training.predict(gold).out, without_columns(gold, {8}));
}

TEST(Scores, ComeFromNoEncoderThatSeesTheAnswer) {
  const ToyTreebank toy;
  const auto embed = [&](int step, const char* column) {
    return xtrain(
        toy, toy_command({fmt::format("model.steps.{}.encoder=!ColumnEmbedder {{column: {}}}", step,
                                      column)}));
  };
  EXPECT_THAT(embed(0, "upos"), exits(2, "model.steps.0 embeds the column 'upos'"));
  EXPECT_THAT(embed(0, "misc"), exits(2, "'NER' is what it predicts"));
  EXPECT_THAT(embed(0, "deprel"), exits(2, "'deprel' is what model.steps.1 predicts"));
  EXPECT_THAT(embed(1, "deps"), exits(2, "model.steps.1 embeds the column 'deps'"));
}

TEST(StoredAnnotator, ReadsRawTextAsItDid) {
  const Scratch folder;
  copy(XTRAIN_SOURCE_DIR "/test/fixtures/v1-spelling", folder.path(),
       std::filesystem::copy_options::recursive);
  EXPECT_EQ(xtrain(folder, {"predict", "out/tiny.mod", "-i", "raw.txt"}).out,
            folder.read("raw.hyp"));
}

TEST(StoredAnnotator, FoldsOnceItIsFineTuned) {
  const Scratch folder;
  copy(XTRAIN_SOURCE_DIR "/test/fixtures/v1-spelling", folder.path(),
       std::filesystem::copy_options::recursive);
  folder.write("t.yaml", "t: !LoadSerialized {filename: out/tiny.mod}");
  ASSERT_THAT(xtrain(folder, {"t.yaml", "--threads", "1"}), exits(0));
  const auto predict = [&](const std::string& input) {
    return xtrain(folder, {"predict", "out/t.mod"}, input).out;
  };
  const std::string typed = folder.read("text.src");
  const std::string output = predict(typed);
  EXPECT_THAT(output, HasSubstr("\troot\t"));
  EXPECT_EQ(folded(output, Folding::plain),
            folded(predict(folded(typed, Folding::plain)), Folding::plain));
}

}  // namespace xtrain::test
