#include "test/support/toy_treebank.h"

#include <fmt/ranges.h>
#include <array>
#include "xtrain/base/random.h"
#include "xtrain/base/strings.h"
#include "xtrain/formats/brackets.h"
#include "xtrain/formats/conllu.h"
#include "xtrain/formats/span_labels.h"

namespace xtrain::test {
namespace {

class SentenceMaker {
 public:
  explicit SentenceMaker(Random random) : random_(random) {}

  Sentence make() {
    switch (random_.below(3)) {
      case 0:
        add("The", "the", "DET", 2, "det");
        noun(3, "nsubj");
        verb();
        add("New", "New", "PROPN", 5, "compound", "B-LOC");
        add("York", "York", "PROPN", 3, "obj", "I-LOC");
        return finish(3);
      case 1:
        owner();
        noun(4, "nsubj");
        verb();
        return finish(4);
      default:
        add("A", "a", "DET", 2, "det");
        noun(3, "nsubj");
        verb();
        add("of", "of", "ADP", 5, "case");
        noun(2, "nmod");
        return finish(3);
    }
  }

 private:
  std::string pick(std::initializer_list<const char*> words) {
    return words.begin()[random_.below(words.size())];
  }

  void describe(size_t word, const std::array<std::string, 4>& values,
                const std::string& name = "O") {
    for (size_t i = 0; const char* column : {"lemma", "upos", "head", "deprel"})
      sentence_.set(word, column, values[i++]);
    sentence_.set(word, "NER", name);
  }
  void add(const std::string& form, const std::string& lemma, const char* tag, int head,
           const char* label, const char* name = "O") {
    sentence_.add_word(form);
    describe(sentence_.size() - 1, {lemma, tag, std::to_string(head), label}, name);
  }
  void noun(int head, const char* label) {
    const std::string lemma = pick({"dog", "cat", "bird"});
    const bool plural = random_.below(2) == 0;
    add(plural ? lemma + "s" : lemma, lemma, "NOUN", head, label);
    sentence_.set(sentence_.size() - 1, "feats", plural ? "Number=Plur" : "Number=Sing");
  }
  void verb() {
    const std::string lemma = pick({"visit", "watch"});
    add(lemma + "ed", lemma, "VERB", 0, "root");
  }
  void owner() {
    const std::string name = pick({"Ann", "Bo"});
    add_token(sentence_, name + "'s", std::array<std::string, 2>{name, "'s"}, true);
    describe(0, {name, "PROPN", "3", "nmod:poss"}, "B-PER");
    describe(1, {"'s", "PART", "1", "case"});
  }
  Sentence finish(int root) {
    sentence_.set(sentence_.size() - 1, "SpaceAfter", "No");
    add(".", ".", "PUNCT", root, "punct");
    return sentence_;
  }

  Random random_;
  Sentence sentence_ = empty_conll_sentence();
};

// The noun after "of" names its preposition, and also depends on the verb.
void add_enhanced_arcs(Sentence& sentence) {
  for (size_t word = 0; word < sentence.size(); ++word) {
    const std::string arc =
        fmt::format("{}:{}", sentence.get(word, "head"), sentence.get(word, "deprel"));
    sentence.set(word, "deps", arc == "2:nmod" ? "2:nmod:of|3:obl" : arc);
  }
}

// The subject's phrase, which has that of any owner within it, and the last words'.
std::vector<Span> noun_phrases(const Sentence& sentence) {
  if (sentence.size() == 5) return {{0, 3, "NP"}, {0, 1, "PER"}};
  if (sentence.get(3, "form") == "of") return {{0, 2, "NP"}, {3, 5, "PP"}, {4, 5, "NP"}};
  return {{0, 2, "NP"}, {3, 5, "NP"}, {3, 5, "LOC"}};
}

std::string as_phrases(const Sentence& sentence) {
  Sentence tree = empty_tree_sentence();
  for (size_t word = 0; word < sentence.size(); ++word) {
    tree.add_word(sentence.get(word, "form"));
    tree.set(word, "xpos", sentence.get(word, "upos"));
  }
  std::vector<Span> spans = noun_phrases(sentence);
  spans.insert(spans.begin(), {0, sentence.size(), "S"});
  set_constituents(tree, spans);
  return bracketed(tree);
}

}  // namespace

std::string ToyTreebank::draw(int sentences, uint64_t seed, Layer layer) {
  std::string text;
  for (int i = 0; i < sentences; ++i) {
    Sentence sentence = SentenceMaker(Random(seed).fork(i)).make();
    add_comments(sentence, i + 1, i % 3 == 0);
    if (layer == Layer::enhanced) add_enhanced_arcs(sentence);
    if (layer == Layer::nested) {
      for (size_t word = 0;
           const std::string& label : stacked_labels(noun_phrases(sentence), sentence.size()))
        sentence.set(word++, "xpos", label);
    }
    text += (layer == Layer::phrases ? as_phrases(sentence) : join_lines(sentence.lines())) + "\n";
  }
  return text;
}

ToyTreebank::ToyTreebank() {
  write("train.conllu", draw(kSentences, 1));
  write("dev.conllu", draw(kDevPairs, 1));
  write("toy.yaml", R"(!Experiment
name: toy
exp_global: !ExpGlobal
  model_file: "{EXP_DIR}/out/{EXP}.mod"
  log_file: "{EXP_DIR}/out/{EXP}.log"
  dropout: 0.05
  loss_comb_method: token
model: !Pipeline
  reader: !ConlluReader {train_files: "{EXP_DIR}/train.conllu"}
  encoder: !WordEncoder
    embedders: [!ColumnEmbedder {emb_dim: 8}, !CharacterEmbedder {char_dim: 6, emb_dim: 8}]
    dim: 16
    transducer: !BiLSTMSeqTransducer {hidden_dim: 24}
  steps:
    - !Tagger {columns: [upos, feats, lemma, NER], hidden_dim: 24}
    - !BiaffineParser {arc_dim: 16, label_dim: 8}
train: !SimpleTrainingRegimen
  src_file: "{EXP_DIR}/train.conllu"
  batcher: !SentShuffleBatcher {batch_size: 8}
  trainer: !AdamTrainer {alpha: 0.02}
  run_for_epochs: 60
  dev_every_epochs: 20
  dev_tasks:
    - !LossEvalTask {src_file: "{EXP_DIR}/dev.conllu"}
evaluate:
  - !AccuracyEvalTask
    eval_metrics: las,upos
    src_file: "{EXP_DIR}/dev.conllu"
    hyp_file: "{EXP_DIR}/out/{EXP}.hyp"
)");
}

std::string without_columns(std::string_view conllu, const std::vector<size_t>& columns) {
  Strings lines;
  for (const std::string_view line : split(conllu, '\n')) {
    std::vector<std::string_view> fields = split(line, '\t');
    for (const size_t column : columns) {
      if (parse_number<int>(fields[0])) fields.at(column) = kNoValue;
    }
    lines.push_back(fmt::to_string(fmt::join(fields, "\t")));
  }
  return fmt::to_string(fmt::join(lines, "\n"));
}

}  // namespace xtrain::test
